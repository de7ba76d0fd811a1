#!/usr/bin/env bash
# The scenarios of rules, properties, instances, skills and scripts, on every AOI index in every sync
# mode that has views. $1 is the Release build folder.
set -euo pipefail
scenarios=$(dirname "$(readlink -f "$0")")/../scenarios

# shellcheck disable=SC2016
printf '%s\n' aoi delta levels predict batched | xargs -P "$(nproc)" -I MODE bash -c '
    set -o pipefail
    "$1/tests/scenarios/on_every_index" "$1/bin/client_sim" scenario --sync MODE "${@:2}" |
        grep -c " passed, 0 failed$" | sed "s/.*/--sync MODE: all passed on & indexes/"
' - "$1" "$scenarios"/{rules,engine,skills}/*.scn
