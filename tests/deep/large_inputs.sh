#!/usr/bin/env bash
# A long movement log costs in proportion to its rows, and an absurd map is refused before it costs
# anything. $1 is the Release build folder.
set -euo pipefail

build=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

fail() {
    echo "large_inputs: $*" >&2
    exit 1
}

# Prints the CPU seconds and the peak KiB of reading and playing a log of that many rows. Its rows
# go id by id, which leaves all the sorting to the reader.
cost_of_log() {
    awk -v rows="$1" 'BEGIN {
        print "tick,id,x,y"
        for (id = 0; id < 1000; id++)
            for (tick = 0; tick < rows / 1000; tick++)
                printf "%d,player%d,%.2f,%.2f\n", tick, id, id + tick % 500 / 7, id / 3
    }' >"$folder/log.csv"
    "$build/tests/content/log_cost" "$folder/log.csv" "$1"
}

read -r small_s small_kib < <(cost_of_log 1000000)
read -r large_s large_kib < <(cost_of_log 10000000)
echo "a million rows: $small_s s, $small_kib KiB; ten million: $large_s s, $large_kib KiB"
((large_kib <= 12 * small_kib)) || fail "memory grows faster than the rows"
# Loose, since a busy machine skews times; a quadratic step would give 100.
awk "BEGIN { exit !($large_s <= 20 * $small_s) }" || fail "time grows faster than the rows"

cat >"$folder/huge.tmx" <<'MAP'
<map orientation="orthogonal" width="15812" height="15812" tilewidth="32" tileheight="32">
 <layer name="collision"><data encoding="base64" compression="zlib">eJwDAAAAAAE=</data></layer>
</map>
MAP
cat >"$folder/huge.json" <<'MAP'
{"orientation": "orthogonal", "infinite": true, "width": 1, "height": 1, "tilewidth": 32,
 "tileheight": 32, "layers": [{"type": "tilelayer", "name": "collision", "chunks": [
  {"x": 0, "y": 0, "width": 1, "height": 1, "data": [1]},
  {"x": 158120, "y": 158120, "width": 1, "height": 1, "data": [1]}]}]}
MAP
for map in "$folder"/huge.*; do
    status=0
    (ulimit -v 262144 && timeout 5 "$build/bin/scene_server" --check --map "$map") \
        2>"$folder/report" || status=$?
    if ((status != 2)) || ! grep -qE 'the limit is|each side must be' "$folder/report"; then
        fail "${map##*/} gave status $status: $(<"$folder/report")"
    fi
done
echo "maps of 250 million tiles, or of 158 km, are refused within 256 MB"
