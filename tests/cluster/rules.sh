#!/usr/bin/env bash
# Hand-offs, groups, chat and an operator's orders across two nodes, on real PostgreSQL and NATS.
# $1 is a build folder. $2 may be a pattern for the names of the tests to run.
set -euo pipefail
scripts=$(dirname "$0")/../../scripts
# shellcheck source=scripts/server.sh
source "$scripts/server.sh"
# shellcheck source=scripts/postgres.sh
source "$scripts/postgres.sh"
# shellcheck source=scripts/nats.sh
source "$scripts/nats.sh"

# A transaction that asks for a standby is committed, and then never answered. One test needs that.
postgres_options="-c synchronous_commit=local -c synchronous_standby_names=absent" start_postgres
start_nats
SIGHTLINE_TEST_POSTGRES=$postgres_url SIGHTLINE_TEST_NATS=$nats_url \
    "$1/tests/cluster/test_cluster" "${@:2}"
