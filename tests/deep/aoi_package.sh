#!/usr/bin/env bash
# Uses the AOI library as an outsider would: from a copy of aoi/ alone, in every way it is offered.
set -euo pipefail

release_commit=f6bc906
checkout=$(cd "$(dirname "$0")/../.." && pwd)
project_build=${1:?usage: aoi_package.sh RELEASE_BUILD_FOLDER}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/repository"
cp -r "$checkout/aoi" "$scratch/repository/aoi"
cp -r "$checkout/aoi/examples" "$scratch/example"
project_build=$(realpath "$project_build")
cd "$scratch"

fail() {
    echo "aoi_package: $*" >&2
    exit 1
}

quietly() {
    "$@" >log 2>&1 || { cat log >&2; fail "failed: $*"; }
}

# build SOURCE FOLDER [CMAKE_OPTION...]
build() {
    quietly cmake -S "$1" -B "$2" "${@:3}"
    quietly cmake --build "$2" --parallel "$(nproc)"
}

expect_patrol() {
    local expected=$'at 20 m the guard sees the chest\nat 86 m the guard loses the chest'
    [[ $("$@") == "$expected" ]] || fail "wrong output from $*"
}

# Moves what it installs, which nothing may then look for in the old place.
install_as() {
    build repository/aoi "build-$1" -DCMAKE_INSTALL_LIBDIR=lib \
        -DCMAKE_C_FLAGS="-Wall -Wextra -Wconversion -Werror" "${@:2}"
    quietly cmake --install "build-$1" --prefix "$scratch/first-place"
    rm -r "build-$1"
    mv first-place "$1"
}

use_installed() {
    local prefix=$scratch/$1 pc flags
    build example "found-$1" -DCMAKE_PREFIX_PATH="$prefix"
    expect_patrol "found-$1/aoi_patrol"

    pc=$(find "$prefix" -name aoi.pc)
    read -ra flags < <(PKG_CONFIG_LIBDIR=${pc%/*} pkg-config --cflags --libs aoi)
    quietly cc example/patrol.c "${flags[@]}" -o patrol
    expect_patrol env LD_LIBRARY_PATH="${pc%/*}/.." ./patrol

    quietly c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror background.cpp "${flags[@]}" -o background
    quietly env LD_LIBRARY_PATH="${pc%/*}/.." ./background
    echo "$1: find_package, pkg-config and C++ work"
}

symbols() {
    nm --extern-only --format=just-symbols "$@" | sed '/:$/d; /^$/d' | sort -u
}

declared_functions() {
    cat shared/include/aoi/*.h | grep -oP '^AOI_API .*?\K\baoi_\w+(?=\()' | sort
}

check_symbols() {
    local library=shared/lib/libaoi.so
    diff <(declared_functions) \
        <(symbols --dynamic --defined-only $library) || fail "exports differ from the headers"
    [[ $(objdump -p $library | awk '$1 == "SONAME" {print $2}') == libaoi.so.1 ]] || fail "soname"
    if objdump -p $library | grep NEEDED | grep -vE 'lib(c|m|pthread)\.so'; then
        fail "the library needs more than libc"
    fi
    if symbols --defined-only static/lib/libaoi.a | grep -v '^aoi_'; then
        fail "those symbols of the static library lack the prefix aoi_"
    fi
    if symbols --undefined-only no-threads/lib/libaoi.a | grep pthread; then
        fail "the library without threads uses them"
    fi
    echo "symbols: only the API is exported"
}

# As a game might: with fast math for all that it builds, and no wish to install the library.
check_fetch_content() {
    git -C repository init --quiet --initial-branch=main
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test@example.org commit --quiet -m "Add aoi"
    mkdir game
    cat >game/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C CXX)
include(FetchContent)
FetchContent_Declare(aoi GIT_REPOSITORY file://$scratch/repository GIT_TAG main SOURCE_SUBDIR aoi)
FetchContent_MakeAvailable(aoi)
add_subdirectory(../example example)
add_executable(background ../background.cpp)
target_link_libraries(background PRIVATE aoi::aoi)
END
    build game fetched -DCMAKE_C_FLAGS="-O1 -ffast-math"
    expect_patrol fetched/example/aoi_patrol
    quietly fetched/background
    echo "FetchContent works"
}

check_aarch64() {
    build repository/aoi aarch64 -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
        -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_C_FLAGS="-Wall -Wextra -Wconversion -Werror"
    [[ $(readelf -h aarch64/examples/aoi_patrol) == *AArch64* ]] || fail "not built for aarch64"
    echo "it cross-compiles for aarch64"
}

# MinGW's own isnan() trips -Wfloat-conversion.
check_windows() {
    local kind exports
    for kind in OFF ON; do
        build repository/aoi "windows-$kind" -DCMAKE_SYSTEM_NAME=Windows -DBUILD_SHARED_LIBS=$kind \
            -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc -DCMAKE_BUILD_TYPE=None \
            -DCMAKE_C_FLAGS="-Wall -Wextra -Wconversion -Wno-float-conversion -Werror"
        [[ -f windows-$kind/examples/aoi_patrol.exe ]] || fail "no example for Windows"
    done
    exports=$(x86_64-w64-mingw32-objdump -p windows-ON/aoi.dll)
    diff <(declared_functions) <(grep -oP '^\s+\[ *\d+\].* \Kaoi_\w+$' <<<"$exports" | sort) ||
        fail "the DLL's exports differ from the headers"
    if grep 'DLL Name' <<<"$exports" | grep -viE 'kernel32|msvcrt|api-ms-win-crt'; then
        fail "the DLL needs more than Windows has"
    fi
    echo "it cross-compiles for Windows, as a DLL too"
}

check_plain_c() {
    if grep -rnE '__builtin|__attribute__|#pragma GCC' repository/aoi/src --exclude=compiler.h; then
        fail "those extensions are outside compiler.h"
    fi
    quietly cc -std=c17 -pedantic-errors -DAOI_PLAIN_C -Irepository/aoi/{include,src} \
        example/patrol.c repository/aoi/src/{,index/,index/*/}*.c -lm -o plain
    expect_patrol ./plain
    echo "it works as plain C"
}

check_bindings() {
    expect_patrol python3 example/patrol.py shared/lib/libaoi.so
    # The C side fills the fields that the compiler sees nothing assign.
    quietly mcs -unsafe -warnaserror -nowarn:649 example/Patrol.cs -out:Patrol.exe
    expect_patrol env LD_LIBRARY_PATH=shared/lib mono Patrol.exe
    echo "Python and C# work"
}

# Programs built with the release's header and library, then run with today's library.
check_old_programs() {
    mkdir release
    git -C "$checkout" archive "$release_commit" aoi | tar -x -C release
    build release/aoi release/build -DBUILD_SHARED_LIBS=ON -DCMAKE_BUILD_TYPE=None -DAOI_EXAMPLES=OFF
    quietly cc -Irelease/aoi/include release/aoi/examples/patrol.c -Lrelease/build -laoi -o old_patrol
    quietly c++ -Irelease/aoi/include background.cpp -Lrelease/build -laoi -o old_background
    expect_patrol env LD_LIBRARY_PATH=shared/lib ./old_patrol
    quietly env LD_LIBRARY_PATH=shared/lib ./old_background
    echo "programs built against the release work"
}

cat >background.cpp <<'END'
#include <aoi/aoi.h>
#include <aoi/background.h>
#include <cmath>

int main()
{
    aoi_options options;
    aoi_options_init(&options);
    options.thread_count = 2;
    aoi_background *background;
    aoi_ticket ticket;
    const aoi_world *world;
    aoi_view view = aoi_circle_view(10, 0);
    if (aoi_background_create(&options, &background) ||
        aoi_background_add(background, {NAN, 0, 0}, &view, 0, &ticket) != AOI_BAD_ARGUMENT ||
        aoi_background_add(background, {0, 0, 0}, &view, 1, &ticket) ||
        aoi_background_add(background, {5, 0, 0}, &view, 2, &ticket) ||
        aoi_background_start(background) || aoi_background_finish(background, &world))
        return 1;
    size_t count;
    aoi_events(world, &count);
    aoi_background_destroy(background);
    return count != 2;
}
END

# Optimising takes most of a build's time, so only this one and the game's do it.
install_as shared -DBUILD_SHARED_LIBS=ON
install_as static -DCMAKE_BUILD_TYPE=None
install_as no-threads -DAOI_THREADS=OFF -DCMAKE_BUILD_TYPE=None
quietly cmake --install "$project_build/aoi" --prefix "$scratch/with-project"
for installed in static shared no-threads with-project; do
    use_installed $installed
done
check_symbols
check_fetch_content
check_aarch64
check_windows
check_plain_c
check_bindings
check_old_programs
