#!/usr/bin/env bash
# The demo world with bots in it and the page open to visitors. Arguments go to the server.
set -euo pipefail
source scripts/server.sh

start_server build/bin/scene_server --db build/play.db "$@"

# A secret that lasts as long as the database, so that no visitor can log in as a bot.
[[ -s build/play.secret ]] || (umask 077 && od -An -N16 -tx8 /dev/urandom >build/play.secret)
for crowd in "waypoint 230 walker" "fight 30 hunter"; do
    read -r behaviour count prefix <<<"$crowd"
    build/bin/client_sim bots --connect "$game_address" --seconds 0 --behaviour "$behaviour" \
        --count "$count" --name-prefix "$prefix" --key-secret "$(<build/play.secret)" \
        --quiet >/dev/null &
    background_pids=($! "${background_pids[@]}")
done

echo
echo "Open http://$http_address/ in a browser. Ctrl-C stops the server."
trap 'exit 0' INT TERM
wait "${background_pids[-1]}"
