# shellcheck shell=bash
# A server in the background that ends with the script.

scratch=$(mktemp -d)
background_pids=()

stop_background() {
    local pid
    for pid in "${background_pids[@]}"; do
        kill "$pid" 2>/dev/null || true
        wait "$pid" 2>/dev/null || true
    done
    background_pids=()
}
trap 'stop_background; rm -rf "$scratch"' EXIT

# start_server COMMAND...: sets game_address and http_address. Whatever else the server announces
# can be read from the descriptor $announcements.
# shellcheck disable=SC2034
start_server() {
    mkfifo "$scratch/announcements"
    "$@" >"$scratch/announcements" &
    background_pids=($! "${background_pids[@]}")
    exec {announcements}<"$scratch/announcements"
    rm "$scratch/announcements"
    read -r -u "$announcements" _ _ game_address && read -r -u "$announcements" _ _ http_address
}
