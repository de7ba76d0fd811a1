#!/usr/bin/env bash
# Every figure in docs/measurements.md, or the groups named. Run it on a quiet machine.
# Each result goes to build/bench, as the table that was shown and as JSON.
set -euo pipefail
PATH=$PWD/build/bin:$PATH
results=$PWD/build/bench

# show NAME COMMAND...
show() {
    mkdir -p "$results"
    echo "\$ ${*:2}" | tee "$results/$1.txt"
    "${@:2}" | tee --append "$results/$1.txt"
}

# measure NAME COMMAND...
measure() {
    show "$@" --json "$results/$1.json"
}

bench_aoi() {
    measure aoi aoi_bench run --index grid --peers --seconds 0.6
    measure aoi-cliffs aoi_bench run --index grid --workload cliffs --timeout 60 --seconds 0.3
    measure aoi-shapes aoi_bench shapes --count 250 --index grid,nine-grid,tower,quadtree
    show aoi-service tests/deep/aoi_service.sh build --hop "$results/aoi-service.json"
}

bench_indexes() {
    measure indexes aoi_bench run --peers --seconds 0.5 --svg "$results/indexes.svg"
}

bench_bandwidth() {
    measure ladder client_sim bandwidth --sync broadcast,aoi,delta,levels,predict,batched \
        --rtt 100 --players 5000 --price-per-gb 0.08 --html "$results/bandwidth.html"
    measure loss client_sim bandwidth --sync predict --rtt 100 --loss 2 --brief
    show own-game build/tests/labs/test_own_game
    show real-delay build/tests/labs/real_delay
    measure classic client_sim bandwidth --bots 100 --sync broadcast --behaviour waypoint
    measure growth client_sim bandwidth --bots 1000,10000 --size 640,2024 --sync aoi,predict \
        --behaviour waypoint --ticks 100
    measure budget client_sim bandwidth --size 50 --behaviour steer --sync predict --budget 8000
}

bench_capacity() {
    measure capacity client_sim capacity --bots 1000,2500,5000,10000 \
        --monsters 4000,10000,20000,100000 --seconds 10
    measure crowd client_sim capacity --bots 1000 --behaviour crowd --seconds 10
    measure brawl client_sim capacity --bots 1000 --behaviour brawl --seconds 10
    measure five-runs client_sim capacity --bots 5000,5000,5000,5000,5000 --seconds 10
    measure five-at-top client_sim capacity --bots 10000,10000,10000,10000,10000 \
        --monsters 100000 --seconds 10
}

# compare NAME "SERVER..." CAPACITY_FLAG...
compare() {
    show "release-$1" scripts/compare_capacity.sh "$release_folder/optimised/bin" build/bin \
        "$results/release-$1.json" "${@:2}" --seconds 10
}

# Beside the last release. BENCH_ROUNDS says how many runs of each, by default 3.
bench_release() {
    source scripts/build.sh
    source scripts/release.sh
    build_last_release optimised Release
    compare top "release current" --bots 10000 --monsters 100000
    compare brawl "release current" --bots 1000 --behaviour brawl
    compare properties "release current properties" --bots 5000 --monsters 20000
}

bench_sync() {
    local workload
    for workload in mixed brawl tour; do
        show "sync-$workload" sync_bench "$workload"
    done
}

# Pilots among the demo world's walls and monsters.
bench_prediction() (
    source scripts/server.sh
    local pilots=(client_sim bots --behaviour pilot --rtt 100 --jitter 20 --seconds 30 --quiet)
    start_server scene_server --db :memory: --listen 127.0.0.1:0 --http 127.0.0.1:0 \
        --control 127.0.0.1:0
    read -r -u "$announcements" _ _ control_address
    pilots+=(--connect "$game_address" --control "$control_address" --scenes "town,field,cave")
    measure pilots "${pilots[@]}"
    measure pilots-with-loss "${pilots[@]}" --loss 2 --name-prefix lossy
)

bench_faults() {
    local check
    for check in hostile crash soak pause tokens; do
        show "$check" fault_check "$check"
    done
}

bench_scripts() {
    show scripts script_bench
}

bench_instances() {
    show instances instance_bench
}

bench_cluster() {
    measure cluster-cost fault_check cluster-cost
}

bench_cluster_faults() {
    show cluster-faults fault_check cluster
}

# Needs Node and Chromium, so it runs only once `./run check page` has set them up.
bench_page() {
    if [[ -d page/node_modules/playwright-core ]]; then
        show page node tests/web/smoothness.mjs
    else
        echo "skipped: first do ./run check page"
    fi
}

source scripts/steps.sh
run_steps bench "aoi indexes bandwidth capacity release sync scripts instances prediction faults cluster page" \
    cluster_faults "$@"
