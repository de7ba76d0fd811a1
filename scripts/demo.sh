#!/usr/bin/env bash
# The server with bots on the demo world, and then the bandwidth that each sync mode takes.
set -euo pipefail
source scripts/server.sh

echo
echo "1. 300 bots walk, fight and chat in the demo world, over real sockets."
start_server build/bin/scene_server --db :memory: --listen 127.0.0.1:0 --http 127.0.0.1:0
build/bin/client_sim bots --connect "$game_address" --count 300 --seconds 8 --behaviour mixed
stop_background

echo
echo "2. 1,000 bots make the same moves under each sync mode, in a short run."
build/bin/client_sim bandwidth --warm-up 30 --ticks 90 --brief --html "$PWD/build/bandwidth.html"
