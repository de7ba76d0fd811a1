#!/usr/bin/env bash
# Loads the release's server and this one in turn, both with the release's own client_sim, and shows
# the medians. Every run's figures go to RESULT.json.
#
# Usage: compare_capacity.sh RELEASE_BIN OUR_BIN RESULT.json "SERVER..." [CAPACITY_FLAG...]
# A SERVER is release, current, or properties: this one, with 50 properties declared and unused.
set -euo pipefail
release_bin=$(realpath "$1")
our_bin=$(realpath "$2")
result=$3
read -r -a servers <<<"$4"
rounds=${BENCH_ROUNDS:-3}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

{
    echo name,type,audience,saved
    types=(int float bool text) audiences=(server owner near middle far)
    for i in {0..49}; do echo "unused$i,${types[i % 4]},${audiences[i % 5]},yes"; done
} >"$scratch/properties.csv"

# client_sim starts the scene_server that lies beside it, with a data folder of its own making.
for server in "${servers[@]}"; do
    mkdir "$scratch/$server"
    cp "$release_bin/client_sim" "$scratch/$server"
    case $server in
    release) ln -s "$release_bin/scene_server" "$scratch/$server" ;;
    current) ln -s "$our_bin/scene_server" "$scratch/$server" ;;
    properties)
        cat >"$scratch/$server/scene_server" <<END
#!/usr/bin/env bash
set -e
for flag; do
    [[ \$previous != --data ]] || cp "$scratch/properties.csv" "\$flag"
    previous=\$flag
done
exec "$our_bin/scene_server" "\$@"
END
        chmod +x "$scratch/$server/scene_server"
        ;;
    *)
        echo "$0: a server is release, current or properties; not \"$server\"" >&2
        exit 2
        ;;
    esac
done

for ((round = 1; round <= rounds; round++)); do
    for server in "${servers[@]}"; do
        echo "round $round of $rounds: $server" >&2
        if ! "$scratch/$server/client_sim" capacity "${@:5}" --json "$scratch/run.json" \
            >"$scratch/log" 2>&1; then
            cat "$scratch/log" >&2
            exit 1
        fi
        jq --arg server "$server" '.runs[0] + {$server}' "$scratch/run.json" >>"$scratch/runs"
    done
done
jq --slurp '{runs: .}' "$scratch/runs" >"$result"

printf '%-11s %6s %7s %7s %8s %9s %6s\n' server Hz p50 p99 "CPU/tick" "of first" MB
jq --raw-output '
    def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
    .runs as $runs
    | def figure($server; key): [$runs[] | select(.server == $server) | key] | median;
    $ARGS.positional[] as $name
    | [$name, figure($name; .tick_hz), figure($name; .tick_ms_p50), figure($name; .tick_ms_p99),
       figure($name; .server_cpu_ms_per_tick),
       figure($name; .server_cpu_ms_per_tick) / figure($runs[0].server; .server_cpu_ms_per_tick),
       figure($name; .server_rss_mb)]
    | @tsv' "$result" --args "${servers[@]}" |
    LC_ALL=C xargs -L 1 printf '%-11s %6.1f %7.1f %7.1f %8.1f %9.2f %6.0f\n'
