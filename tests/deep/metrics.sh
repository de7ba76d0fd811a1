#!/usr/bin/env bash
# Prometheus's own linter reads /metrics from a server that bots have played on.
set -euo pipefail
programs=$1/bin
# shellcheck source=scripts/server.sh
source "$(dirname "$0")/../../scripts/server.sh"

start_server "$programs/scene_server" --db :memory: --listen 127.0.0.1:0 --http 127.0.0.1:0
"$programs/client_sim" bots --connect "$game_address" --count 20 --seconds 2 --behaviour fight --quiet
metrics=$(curl --fail --silent --show-error --noproxy '*' "http://$http_address/metrics")
grep -qx 'sightline_logins_total 20' <<<"$metrics"
promtool check metrics <<<"$metrics"
echo "promtool accepts all $(grep -c '^# TYPE' <<<"$metrics") metrics"
