#!/usr/bin/env bash
# SQLite as an operator meets it: the manual's backup command, a file that is deleted under the
# server, and a million accounts. $1 is the Release build folder.
set -euo pipefail
programs=$1/bin
checkout=$(realpath "$(dirname "$0")/../..")
# shellcheck source=scripts/server.sh
source "$checkout/scripts/server.sh"
cd "$scratch"

fail() {
    echo "storage: $*" >&2
    exit 1
}

serve() {
    start_server "$programs/scene_server" --db players.db --listen 127.0.0.1:0 --http 127.0.0.1:0 \
        2>log
}

bots() {
    "$programs/client_sim" bots --connect "$game_address" --seconds 0.2 --quiet "$@" >/dev/null
}

count_players() {
    sqlite3 "$1" 'SELECT count(*) FROM players'
}

echo "the manual's backup works again and again, and only its owner can read it"
serve
for count in 3 5; do
    bots --count $count
    bash -ec "umask 022; $(grep 'VACUUM INTO' "$checkout/docs/storage.md")"
    [[ $(count_players backup.db) == "$count" ]] || fail "the backup is not up to date"
    [[ $(stat --format %a backup.db) == 600 ]] || fail "others can read the backup"
done

echo "a deleted database gives 503, a line in the log and exit status 1, and is rescued"
rm players.db*
wait_until '/healthz says 503' prints 503 health_status
kill "${background_pids[0]}"
status=0
wait "${background_pids[0]}" || status=$?
((status == 1)) || fail "the server exited with $status"
grep -q 'cannot save: .*players.db was moved, deleted or replaced' log || fail "$(cat log)"
[[ $(count_players players.db.rescued-??????) == 5 ]] || fail "the rescued copy lacks players"

mv backup.db players.db
sqlite3 players.db "PRAGMA cache_size = -200000;
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000),
    names AS MATERIALIZED (SELECT i, printf('%x', i * 2654435761 % 4294967296) AS name FROM n)
    INSERT INTO players (name, name_fold, key_hash, scene, x, y, hp, guild)
    SELECT name, name, randomblob(32), 'town', i / 7.0, i / 9.0, 100,
           iif(i % 3, '', 'guild ' || (i % 5000)) FROM names"
serve
# Processor time, which a busy machine does not stretch.
start_s=$(metric process_cpu_seconds_total)
bots --count 5
echo "with a million accounts, the server starts in $start_s s of processor time"
awk "BEGIN { exit !($start_s < 3) }" || fail "that is over 3 s"
