#!/usr/bin/env bash
# The scenarios of rules, properties, instances, skills and scripts, on every AOI index in every sync
# mode. $1 is the Release build folder.
set -euo pipefail
scenarios=$(dirname "$(readlink -f "$0")")/../scenarios

for mode in broadcast aoi delta levels predict batched; do
    if ! output=$("$1/tests/scenarios/on_every_index" "$1/bin/client_sim" scenario --sync "$mode" \
        "$scenarios"/{rules,engine,skills}/*.scn 2>&1); then
        echo "scenarios: with --sync $mode:"$'\n'"$(grep -v '^passed ' <<<"$output")" >&2
        exit 1
    fi
    echo "--sync $mode: all passed on $(grep -c '^== ' <<<"$output") indexes"
done
