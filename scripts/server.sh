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

health_status() {
    curl --silent --noproxy '*' --output /dev/null --write-out '%{http_code}' \
        "http://$http_address/healthz"
}

# metric NAME
metric() {
    curl --silent --noproxy '*' "http://$http_address/metrics" | sed -n "s/^sightline_$1 //p"
}

# prints TEXT COMMAND...
prints() {
    [[ $("${@:2}") == "$1" ]]
}

# wait_until WHAT COMMAND...: tries the command until it succeeds, for a minute at most
wait_until() {
    local deadline=$((SECONDS + 60))
    until "${@:2}"; do
        if ((SECONDS > deadline)); then
            echo "gave up waiting until $1" >&2
            return 1
        fi
        sleep 0.1
    done
}
