#!/usr/bin/env bash
# The demo world with bots in it and the page open to visitors. Arguments go to the server.
set -euo pipefail
source scripts/server.sh

start_server --db build/play.db "$@"
for crowd in "waypoint 150 walker" "fight 100 fighter"; do
    read -r behaviour count prefix <<<"$crowd"
    build/bin/client_sim bots --connect "$game_address" --seconds 0 --behaviour "$behaviour" \
        --count "$count" --name-prefix "$prefix" >/dev/null 2>&1 &
    background_pids=($! "${background_pids[@]}")
done

echo
echo "Open http://$http_address/ in a browser. Ctrl-C stops the server."
trap 'exit 0' INT TERM
wait "${background_pids[-1]}"
