#!/usr/bin/env bash
# Bots fight on the demo world while its scripts change three times. The recording must then replay
# to the same hashes, in another process, on another index and with the data folder gone.
# $1 is the Release build folder. For a longer run: BOTS=1000 DURATION_S=120 reloads.sh build
set -euo pipefail
programs=$1/bin bot_count=${BOTS:-200} duration_s=${DURATION_S:-15}
root=$(dirname "$(readlink -f "$0")")/../..
# shellcheck source=scripts/server.sh
source "$root/scripts/server.sh"

fail() {
    echo "reloads: $*" >&2
    exit 1
}

is_positive() {
    [[ $(metric "$1") =~ ^[1-9] ]]
}

cp -r "$root/data" "$scratch/data"
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
echo "$token" >"$scratch/admin.token"
start_server "$programs/scene_server" --data "$scratch/data" --db :memory: \
    --listen 127.0.0.1:0 --http 127.0.0.1:0 --control 127.0.0.1:0 \
    --admin 127.0.0.1:0 --admin-token "$scratch/admin.token" --record "$scratch/run.journal"
server_pid=${background_pids[0]}
declare -A address_of
for _ in control admin; do
    read -r -u "$announcements" port _ address
    address_of[$port]=$address
done

"$programs/client_sim" bots --connect "$game_address" --control "${address_of[control]}" \
    --count "$bot_count" --seconds "$duration_s" --behaviour fight --scenes town,field,cave,crypt \
    --quiet &
bots_pid=$!
background_pids+=("$bots_pid")

# Each version changes the hash at every blow, so a replay that ran the wrong one would differ.
version=0
for effect in projectiles areas statuses; do
    wait_until "there are $effect" is_positive "$effect"
    sleep $((duration_s / 6))
    version=$((version + 1))
    cat >"$scratch/data/scripts/wages.lua" <<LUA
sl.on_hit("*", function(caster)
    caster.gold = caster.gold + math.random($((10 ** version)))
end)
LUA
    curl --silent --show-error --fail --noproxy '*' --output /dev/null --request POST \
        --header "Authorization: Bearer $token" "http://${address_of[admin]}/reload"
done
wait_until "the scripts have been reloaded three times" prints 3 metric script_reloads_total
kill -0 "$bots_pid" || fail "the fight was over before the last reload"
wait "$bots_pid" || fail "the bots found a fault"

prints 0 metric script_errors_total || fail "a script failed"
echo "$(metric casts_total) casts, $(metric refusals_total) refusals, $(metric deaths_total) deaths," \
    "$(metric script_calls_total) handler calls"
kill "$server_pid"
wait "$server_pid" || fail "the server did not stop cleanly"
background_pids=()

rm -r "$scratch/data"
replay=$("$programs/scene_server" --replay "$scratch/run.journal" --aoi quadtree --json -)
echo "${replay//$'\n'/}"
[[ $replay =~ \"hashes_compared\":\ (true|[1-9]) ]] || fail "the replay compared no hashes"
