#!/usr/bin/env bash
# The demo world on three nodes, with their own PostgreSQL and NATS, bots, and the page.
set -euo pipefail
source scripts/server.sh
source scripts/postgres.sh
source scripts/nats.sh

start_postgres
start_nats

game_addresses=()
node_pids=()
# start_node NAME SCENES HTTP_ADDRESS
start_node() {
    # In the environment, other users cannot see the password, as they could on a command line.
    PGPASSWORD=$postgres_password start_server build/bin/scene_server \
        --db "${postgres_url/:$postgres_password/}" --nats "$nats_url" \
        --node "$1" --scenes "$2" --listen 127.0.0.1:0 --http "$3"
    game_addresses+=("$game_address")
    node_pids+=("${background_pids[0]}")
    echo "node $1 (process ${background_pids[0]}) runs $2, at $game_address and http://$http_address/"
}
start_node a town,crypt "${1:-127.0.0.1:7780}"
page_address=$http_address
start_node b field,crypt 127.0.0.1:0
start_node c cave,crypt 127.0.0.1:0

connect=$(IFS=, && echo "${game_addresses[*]}")
secret=$(od -An -N16 -tx8 /dev/urandom | tr -d ' ')
for crowd in "travel 100 traveller" "waypoint 100 walker"; do
    read -r behaviour count prefix <<<"$crowd"
    build/bin/client_sim bots --connect "$connect" --reconnect --seconds 0 --behaviour "$behaviour" \
        --count "$count" --name-prefix "$prefix" --key-secret "$secret" --quiet >/dev/null &
    background_pids=($! "${background_pids[@]}")
done

echo
echo "Open http://$page_address/ in a browser. To see the others take over from a node, do"
echo "kill -9 ${node_pids[1]}. Ctrl-C stops everything, and nothing is kept."
trap 'exit 0' INT TERM
wait "${node_pids[@]}"
