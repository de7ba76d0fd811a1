# shellcheck shell=bash disable=SC2034,SC2154
# A private NATS server on loopback that ends with the script. Source scripts/server.sh first, and
# have nats-server on the PATH, as ./run cluster arranges.

nats_port=-1 # a free one at first, and the same one after a restart

has_nats_started() {
    compgen -G "$scratch/nats-server_$nats_pid.ports" >/dev/null &&
        [[ $(<"$scratch/nats-server_$nats_pid.ports") =~ :([0-9]+)\" ]] && nats_port=${BASH_REMATCH[1]}
}

# Sets nats_url and nats_pid.
start_nats() {
    nats-server --addr 127.0.0.1 --port "$nats_port" --ports_file_dir "$scratch" \
        --log "$scratch/nats.log" &
    nats_pid=$!
    background_pids+=("$nats_pid")
    wait_until 'NATS has started' has_nats_started
    nats_url=nats://127.0.0.1:$nats_port
}

# Stops it as a crash would.
stop_nats() {
    local pid others=()
    for pid in "${background_pids[@]}"; do
        [[ $pid == "$nats_pid" ]] || others+=("$pid")
    done
    background_pids=("${others[@]}")
    kill -KILL "$nats_pid"
    wait "$nats_pid" 2>/dev/null || true
}
