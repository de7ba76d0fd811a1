#!/usr/bin/env bash
# The store on a real PostgreSQL server: its suites, and then a game that plays on while the
# database crashes and comes back. $2 is the ASan and UBSan build folder.
set -euo pipefail
build=$2
# shellcheck source=scripts/server.sh
source "$(dirname "$0")/../../scripts/server.sh"
# shellcheck source=scripts/postgres.sh
source "$(dirname "$0")/../../scripts/postgres.sh"

fail() {
    echo "postgres: $*" >&2
    exit 1
}

start_postgres
for suite in test_store test_store_postgres; do
    SIGHTLINE_TEST_POSTGRES=$postgres_url "$build/tests/store/$suite" >"$scratch/log" 2>&1 ||
        fail "$(cat "$scratch/log")"
    echo "$suite: $(tail -n 1 "$scratch/log")"
done
ask_postgres 'SET client_min_messages = error; DROP SCHEMA public CASCADE; CREATE SCHEMA public'

echo "bots play on while PostgreSQL crashes, and their moves are saved once it is back"
start_server "$build/bin/scene_server" --db "$postgres_url" --listen 127.0.0.1:0 \
    --http 127.0.0.1:0 2>"$scratch/log"
server_pid=${background_pids[0]}
"$build/bin/client_sim" bots --connect "$game_address" --count 30 --seconds 0 --quiet >/dev/null &
bots_pid=$!
background_pids+=("$bots_pid")
wait_until 'all have been saved' prints 30 ask_postgres "SELECT count(*) FROM players WHERE scene != ''"
stop_postgres
wait_until '/healthz says 503' prints 503 health_status
wait_until 'all wait to be saved' prints 30 metric store_queued_changes
kill -INT "$bots_pid"
wait "$bots_pid" || fail "a bot lost its connection"
start_postgres
wait_until '/healthz says 200' prints 200 health_status
wait_until 'none waits to be saved' prints 0 metric store_queued_changes
"$build/bin/client_sim" bots --connect "$game_address" --count 30 --seconds 0.5 --quiet >/dev/null
kill "$server_pid"
wait "$server_pid" || fail "the server could not save: $(cat "$scratch/log")"
[[ $(ask_postgres 'SELECT count(*), max(id) FROM players') == "30|30" ]] || fail "players were lost"
grep -q 'cannot save' "$scratch/log" || fail "the outage was not logged"
! grep "$postgres_password" "$scratch/log" || fail "the log holds the password"
