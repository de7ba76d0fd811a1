#!/usr/bin/env bash
# The Debian package, unpacked far from the checkout and used by someone who isn't root.
# $1 is the Release build folder, with the page built.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/../..")
# shellcheck source=scripts/server.sh
source "$checkout/scripts/server.sh"

fail() {
    echo "installed: $*" >&2
    exit 1
}

cpack --config "$1/CPackConfig.cmake" -B "$scratch/package" >/dev/null
dpkg-deb --extract "$scratch"/package/sightline_*.deb "$scratch/root"
dpkg-deb --field "$scratch"/package/sightline_*.deb Depends | grep -q libsqlite3
usr=$scratch/root/usr
for path in bin/aoi_service include/{aoi/aoi.h,sightline/client.h} share/doc/sightline/README.md \
    share/sightline/{proto/sync.proto,annotations/sightline.lua,demo-1/scenes.csv}; do
    [[ -s $usr/$path ]] || fail "the package lacks $path"
done
diff --recursive "$checkout/data" "$usr/share/sightline/data" || fail "the demo world differs"
find "$usr/share/doc" -name '*.md' | while read -r page; do
    { grep -oP '\]\(\K[^):#]+\.(md|png|svg|conf)' "$page" || true; } | while read -r target; do
        [[ -f ${page%/*}/$target ]] || fail "${page##*/} links to $target, which the package lacks"
    done
done

export HOME=$scratch/home TMPDIR=$scratch/home PATH=$usr/bin:$PATH
unset XDG_DATA_HOME
mkdir "$HOME"
cd "$HOME"
as_user=()
if ((EUID == 0)); then
    chmod a+rx "$scratch"
    chown nobody "$HOME"
    as_user=(setpriv --reuid nobody --regid nogroup --clear-groups)
fi

start_server "${as_user[@]}" scene_server --listen 127.0.0.1:0 --http 127.0.0.1:0
"${as_user[@]}" client_sim bots --connect "$game_address" --count 20 --seconds 1 --quiet
[[ $(curl --silent --fail --noproxy '*' "http://$http_address/") == *'<canvas'* ]]
stop_background
[[ $(sqlite3 .local/share/sightline/players.db 'SELECT count(*) FROM players') == 20 ]]

"${as_user[@]}" client_sim scenario "$usr"/share/sightline/scenarios/{,*/}*.scn | tail -n 1
"${as_user[@]}" client_sim bandwidth --bots 50 --ticks 20 --warm-up 5 --brief --html report.html
grep -q '<svg' report.html
"${as_user[@]}" aoi_bench run --workload sparse --index grid --seconds 0.1
