#!/usr/bin/env bash
# Uses the three client libraries as an outsider would, and plays a real server with each.
# $1 is the Release build folder.
set -euo pipefail
programs=$(realpath "$1")/bin
checkout=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=scripts/server.sh
source "$checkout/scripts/server.sh"
cd "$scratch"

fail() {
    echo "clients: $*" >&2
    exit 1
}

quietly() {
    "$@" >log 2>&1 || { cat log >&2; fail "failed: $*"; }
}

# build SOURCE FOLDER [CMAKE_OPTION...]
build() {
    quietly cmake -S "$1" -B "$2" -G Ninja -DCMAKE_C_FLAGS="-Wall -Wextra -Wconversion -Werror" "${@:3}"
    quietly cmake --build "$2"
}

csharp() {
    quietly mcs -langversion:7.2 -warn:4 -warnaserror "$checkout"/clients/csharp/Runtime/*.cs "$@"
}

# expect FILE CONDITION: the condition is jq's
expect() {
    jq --exit-status "$2" "$1" >/dev/null || fail "$1 should have $2, and is: $(cat "$1")"
}

echo "the C library installs, exports only its own names, suits C++, and builds for Windows"
build "$checkout/clients/c" library -DBUILD_SHARED_LIBS=ON -DSIGHTLINE_CLIENT_EXAMPLES=OFF -DCMAKE_INSTALL_LIBDIR=lib
quietly cmake --install library --prefix "$scratch/first-place"
mv first-place installed
cp -r "$checkout/clients/c/examples" example
build example c-bot -DCMAKE_PREFIX_PATH="$scratch/installed"
strays=$(nm --dynamic --defined-only installed/lib/libsightline_client.so | grep -v ' sl_' || true)
[[ -z $strays ]] || fail "the library exports $strays"
quietly c++ -fsyntax-only -Wall -Wextra -Wpedantic -Werror -Iinstalled/include -include sightline/client.h -xc++ /dev/null
build "$checkout/clients/c" windows -DCMAKE_SYSTEM_NAME=Windows -DBUILD_SHARED_LIBS=ON \
    -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc -DCMAKE_BUILD_TYPE=None
[[ -s windows/libsightline_client.dll && -s windows/examples/bot.exe ]] || fail "nothing was built for Windows"

echo "the npm package installs"
mkdir node-bot
quietly npm pack "$checkout/clients/js" --pack-destination "$scratch"
quietly npm install --prefix node-bot --offline --no-audit --no-fund "$scratch"/sightline-client-*.tgz
cp node-bot/node_modules/sightline-client/examples/bot.js node-bot/bot.mjs

echo "the C# library, its sample and its bot compile, and it agrees with the shared vectors"
csharp -out:bot.exe "$checkout/clients/csharp/Bot~/Bot.cs"
csharp -out:sample.dll -target:library "$checkout"/clients/csharp/Samples~/Player/*.cs \
    "$checkout/tests/clients/csharp/UnityDeclarations.cs"
csharp -out:transcripts.exe "$checkout"/tests/clients/csharp/{Transcripts,Redirects,FullSocket}.cs
# shellcheck disable=SC2016
as_lines='def line($word): [$word, (.. | numbers)] | join(" ");'
{
    jq -r "$as_lines"'(.sines[] | line("sine")), (.positions[] | line("position"))' \
        "$checkout/tests/sync/movement_vectors.json"
    jq -r "$as_lines"'.[] | ([.width_m, .height_m] | line("ground")), (.walls // empty | line("walls")),
        (.steps[] | line("step"))' "$checkout/tests/proto/step_vectors.json"
} | mono transcripts.exe "$checkout/tests"

echo "a C, a Node and a C# client play among 100 pilots at a round trip of 100 ms"
start_server "$programs/scene_server" --data "$checkout/tests/clients/world" --db :memory: \
    --listen 127.0.0.1:0 --http 127.0.0.1:0 --control 127.0.0.1:0
read -r -u "$announcements" _ _ control_address
"$programs/client_sim" bots --connect "$game_address" --control "$control_address" --count 100 \
    --behaviour pilot --rtt 100 --jitter 20 --seconds 10 --quiet --json pilots.json &
players=($!)
c-bot/bot "$game_address" c 9 >c.json &
players+=($!)
node node-bot/bot.mjs "$game_address" node 9 >node.json &
players+=($!)
mono bot.exe "$game_address" csharp 9 >csharp.json &
players+=($!)
for pid in "${players[@]}"; do
    wait "$pid" || fail "a player failed"
done
for language in c node csharp; do
    expect $language.json '.violations == 0 and .digests_checked >= 1 and .entities_seen > 50 and .acks > 30
        and .mispredictions < 0.05 * .acks and .moved_m > 10 and .casts >= 2 and .mana < 100 and .rtt_ms > 0'
done
expect pilots.json '.acks > 3000 and .mispredicted_share < 0.02 and .rtt_ms > 90 and .rtt_ms < 200 and .audits > 0'
