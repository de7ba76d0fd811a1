#!/usr/bin/env bash
# Holds this tree to the last release, built from history: its scenarios and bots must work with our
# server, and a database and a journal that its server wrote must open whole.
# $1 is our build folder, and $2 the release's source folder, with its own build/ inside.
set -euo pipefail
ours=$1/bin release_source=$2 release=$2/build/bin
# shellcheck source=scripts/server.sh
source "$(dirname "$0")/../scripts/server.sh"
# shellcheck source=scripts/postgres.sh
source "$(dirname "$0")/../scripts/postgres.sh"
cd "$scratch"

fail() {
    echo "release: $*" >&2
    exit 1
}

# serve PROGRAMS [FLAG...]: also sets control_address
serve() {
    start_server "$1/scene_server" --listen 127.0.0.1:0 --http 127.0.0.1:0 --control 127.0.0.1:0 \
        --db players.db "${@:2}"
    read -r -u "$announcements" _ _ control_address
}

stop_server() {
    kill "${background_pids[0]}"
    wait "${background_pids[0]}" || fail "the server did not stop cleanly"
    background_pids=()
}

bots() {
    "$release/client_sim" bots --connect "$game_address" --control "$control_address" --quiet \
        --count 40 "$@"
}

# All that format 1 holds.
dump_database() {
    sqlite3 players.db "SELECT id, name, name_fold, hex(key_hash), scene, x, y, heading, hp, look,
                        guild FROM players ORDER BY id; SELECT * FROM friendships ORDER BY 1, 2"
}

echo "its scenarios, played by its client_sim against our server"
# client_sim runs the server that is beside it.
mkdir bin share
cp "$release/client_sim" bin/
ln -s "$ours/scene_server" bin/
ln -s "$ours/../share/sightline" share/
bin/client_sim scenario "$release_source"/tests/scenarios/{cases,game}/*.scn >scenarios.txt ||
    fail "$(cat scenarios.txt)"
tail -n 1 scenarios.txt

echo "its server writes a database and a journal"
serve "$release" --record run.journal
bots --seconds 6 --behaviour mixed --scenes field,town,cave --write-trace live.csv \
    --trace-scene field >/dev/null
stop_server
# Bots join no guild and make no friends.
sqlite3 players.db "UPDATE players SET guild = 'Owls' WHERE id <= 3;
                    INSERT INTO friendships VALUES (1, 2), (1, 3)"

echo "the journal replays to the run that its bots saw"
"$ours/scene_server" --replay run.journal --write-trace replayed.csv --trace-scene field
# The bots ask for the truth in real time, so they may miss a tick. They don't know anyone's radius.
awk -F, 'NR == FNR { seen[$1]; next } $1 in seen' live.csv replayed.csv | cut -d, -f1-4 |
    sort >replayed.sorted
(($(wc -l <live.csv) > 1000)) || fail "the bots' trace is nearly empty"
cut -d, -f1-4 live.csv | sort | diff - replayed.sorted | head -n 20 || fail "the two traces differ"

echo "the database imports whole into PostgreSQL, and its bots come back with their keys"
start_postgres
"$ours/scene_server" --db "$postgres_url" --import players.db
# The two print floats differently, so positions are compared in whole micrometres.
players="SELECT id, name, name_fold, scene, CAST(floor(x * 1e6) AS bigint),
         CAST(floor(y * 1e6) AS bigint), heading, hp, look, guild FROM players ORDER BY id"
for query in "$players" "SELECT * FROM friendships ORDER BY 1, 2"; do
    ask_postgres "$query" | diff <(sqlite3 players.db "$query") - || fail "the import differs"
done
serve "$ours" --db "$postgres_url"
bots --seconds 0.5 >/dev/null
stop_server
[[ $(ask_postgres 'SELECT count(*) FROM players') == 40 ]] || fail "players were made anew"

echo "the database opens whole, and its bots come back with their keys, in every sync mode"
dump_database >before.txt
serve "$ours"
stop_server
dump_database | diff before.txt - || fail "opening the database changed its players"
for mode in broadcast aoi delta levels predict; do
    serve "$ours" --sync $mode
    bots --seconds 2 --behaviour mixed >/dev/null
    ! bots --seconds 0.1 --key-secret other &>/dev/null || fail "a wrong key was accepted"
    stop_server
done
[[ $(sqlite3 players.db "SELECT count(*), sum(guild = 'Owls'), (SELECT count(*) FROM friendships)
                         FROM players") == "40|3|2" ]] || fail "players were lost or made anew"
