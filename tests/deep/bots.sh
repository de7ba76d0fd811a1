#!/usr/bin/env bash
# `client_sim bots` and `capacity` in real time: who gets in, how a run ends, and fights under the
# sanitizers. $1 is the Release build folder, and $2 the ASan and UBSan one.
set -euo pipefail
release=$1/bin sanitized=$2/bin
data=$(dirname "$(readlink -f "$0")")/../../data
# shellcheck source=scripts/server.sh
source "$(dirname "$0")/../../scripts/server.sh"

fail() {
    echo "bots: $*" >&2
    exit 1
}

# serve PROGRAMS [FLAG...]: also sets control_address
serve() {
    start_server "$1/scene_server" --db :memory: --listen 127.0.0.1:0 --http 127.0.0.1:0 \
        --control 127.0.0.1:0 "${@:2}"
    read -r -u "$announcements" _ _ control_address
}

stop_servers() {
    kill "${background_pids[@]}"
    local pid
    for pid in "${background_pids[@]}"; do
        wait "$pid" || fail "a server did not stop cleanly"
    done
    background_pids=()
}

# expect STATUS PATTERN COMMAND...: the pattern is matched against all the output, as one line
expect() {
    local status=0 output
    output=$("${@:3}" 2>&1) || status=$?
    [[ $status == "$1" && ${output//$'\n'/ } =~ $2 ]] ||
        fail "${*:3} exited with $status, and should with $1 and \"$2\":"$'\n'"$output"
}

bots() {
    "$release/client_sim" bots --connect "$game_address" --seconds 0.5 "$@"
}

echo "a full server, a second run, two prefixes, a wrong secret, Ctrl-C and no server"
serve "$release" --max-clients 150 --db "$scratch/players.db"
expect 1 '"requested": 200, +"connected": 150, +"rejected": 50' bots --count 200 --json -
stop_servers
serve "$release" --db "$scratch/players.db"
expect 0 '150 connected, 0 rejected' bots --count 150
expect 0 '50 connected, 0 rejected, 0 disconnects' bots --count 50 --name-prefix red --seconds 2 &
expect 0 '50 connected, 0 rejected, 0 disconnects' bots --count 50 --name-prefix blue --seconds 2
wait $!
expect 1 'WRONG_KEY.* 0 connected, 5 rejected' bots --count 5 --key-secret other
expect 0 '5 connected' timeout --foreground --preserve-status --signal INT 2 \
    "$release/client_sim" bots --connect "$game_address" --count 5 --seconds 0
expect 1 'bot2: there is no such scene' bots --count 2 --control "$control_address" --scenes town,moon
expect 0 'audited' bots --count 20 --seconds 2 --control "$control_address" --write-trace "$scratch/run.csv"
expect 0 'up to 20 clients' "$release/client_sim" bandwidth --trace "$scratch/run.csv" --sync aoi
stop_servers
expect 1 '^client_sim: error: no scene_server answers at [0-9.:]+: Connection refused$' bots

echo "200 bots fight for 30 s under the sanitizers, on the demo world and among walls"
fight() {
    expect 0 '200 connected, 0 rejected, 0 disconnects, 0 violations, [1-9][0-9]+ casts.* [1-9][0-9]* mirrors audited' \
        "$sanitized/client_sim" bots --connect "$game_address" --control "$control_address" --count 200 \
        --seconds 30 --behaviour fight --quiet "$@"
}
serve "$sanitized"
fight --scenes town,field,cave,crypt &
on_demo_world=$!
serve "$sanitized" --map "$data/maps/cave.tmx"
fight
wait "$on_demo_world"
stop_servers

echo "capacity accounts for every hit, and leaves nothing behind"
export TMPDIR=$scratch/capacity
mkdir "$TMPDIR"
all_hits='"hits_dealt": [1-9][0-9]*, +"hits_taken": [1-9][0-9]*, +"got_every_hit": true'
expect 0 "\"monsters\": 300.*$all_hits.*\"monsters\": 500.*$all_hits" \
    "$sanitized/client_sim" capacity --bots 50,100 --monsters 300,500 --seconds 4 --json -
expect 0 "$all_hits" "$sanitized/client_sim" capacity --bots 100 --behaviour brawl --seconds 4 --json -
rmdir "$TMPDIR"
