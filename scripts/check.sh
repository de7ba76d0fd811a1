#!/usr/bin/env bash
# The deeper checks: all of them, or those named.
set -euo pipefail
source scripts/build.sh
source scripts/release.sh
source scripts/steps.sh

fuzz_seconds=${FUZZ_SECONDS:-15}
export SIGHTLINE_WERROR=ON UBSAN_OPTIONS=print_stacktrace=1

sources() {
    git ls-files --cached --others --exclude-standard -- "$@"
}

build_strictly() {
    [[ -n ${is_built:-} ]] || build_with_page all
    is_built=yes
}

# build_sanitized FOLDER SANITIZERS [TARGET...]
build_sanitized() {
    configure "$1" -DSIGHTLINE_SANITIZE="$2"
    compile "$1" "${@:3}"
}

check_format() {
    sources '*.c' '*.h' '*.cpp' '*.hpp' | xargs clang-format --dry-run --Werror
    sources run .ci/run '*.sh' | xargs shellcheck --external-sources
    sources '*.lua' | xargs luacheck --quiet --no-color
    sources '*.py' | xargs /usr/bin/python3 -m pyflakes
    sources '*.py' | xargs /usr/bin/mypy --disallow-untyped-defs --ignore-missing-imports \
        --cache-dir=/dev/null
}

check_cycles() {
    scripts/include_cycles.sh
    if grep -rniE 'skill|monster|part(y|ies)|guild' server/sim server/nav; then
        echo "run: the engine must not name what belongs to the game" >&2
        return 1
    fi
}

check_lint() {
    # One file at a time: given several, the analyser misreads va_start in all but the first.
    sources '*.c' '*.cpp' | xargs -P "$(nproc)" -n 1 clang-tidy -p build --quiet 2>&1 |
        { grep -v ' warnings\? generated\.$' || true; }
}

check_page() {
    npm run --prefix page check
}

check_sanitizers() {
    build_sanitized build-asan address,undefined
    run_suites build-asan
}

check_threads() {
    build_sanitized build-tsan thread thread_tests
    run_suites build-tsan --label-regex threads
}

run_fuzzer() {
    local name=${1##*/} seeds
    mapfile -t seeds < <(find tests -type d -path "*/seeds/$name")
    mkdir -p "build-fuzz/corpus/$name"
    if ! "$1" -max_total_time="$fuzz_seconds" -artifact_prefix=build-fuzz/ \
        "build-fuzz/corpus/$name" "${seeds[@]}" >"build-fuzz/$name.log" 2>&1; then
        tail -n 60 "build-fuzz/$name.log"
        return 1
    fi
    echo "$name: $(grep '^Done' "build-fuzz/$name.log")"
}

check_fuzz() {
    configure build-fuzz -DCMAKE_C_COMPILER=clang -DSIGHTLINE_PEERS=OFF -DSIGHTLINE_WERROR=OFF \
        -DSIGHTLINE_FUZZ=ON -DSIGHTLINE_SANITIZE=address,undefined
    compile build-fuzz fuzzers
    export -f run_fuzzer
    # shellcheck disable=SC2016
    printf '%s\n' build-fuzz/fuzz/fuzz_* |
        fuzz_seconds=$fuzz_seconds xargs -P "$(nproc)" -n 1 bash -c 'run_fuzzer "$1"' -
}

check_release() {
    # Without optimisation it builds in half the time, and plays the same.
    build_last_release build None
    tests/release.sh "$PWD/build" "$release_folder"
}

# The other checks build with -Werror, and may have a compiler cache. A user has neither, and then
# the peers are compiled in another way.
check_plain_build() {
    rm -rf build/plain
    unset SIGHTLINE_WERROR CMAKE_C_COMPILER_LAUNCHER CMAKE_CXX_COMPILER_LAUNCHER
    configure build/plain -DCMAKE_BUILD_TYPE=None
    compile build/plain aoi_bench_peers
}

check_debian13() {
    scripts/debian13.sh
}

# run_check NAME: a function above, or else a script in tests/deep
run_check() {
    if declare -F "check_$1" >/dev/null; then
        "check_$1"
    else
        build_sanitized build-asan address,undefined
        "tests/deep/$1.sh" "$PWD/build" "$PWD/build-asan"
    fi
}

# try_check NAME: runs it, and adds its result and its cost to the summary. A check that fails does
# not stop the others, so that one run shows all that is wrong.
try_check() {
    local status verdict=passed wall_s user_s system_s TIMEFORMAT='%0R %0U %0S'
    echo "== $1"
    # Within the condition of an `if` or an `||`, bash would ignore every failure but the last.
    set +e
    { time { (set -e; run_check "$1") 2>&3 3>&-; }; } 3>&2 2>"$results/$1.time"
    status=$?
    set -e
    ((status == 0)) || verdict=FAILED
    read -r wall_s user_s system_s < <(tail -n 1 "$results/$1.time")
    printf '== %-16s %s in %4d s, with %4d s of processor time\n' "$1" $verdict "$wall_s" \
        $((user_s + system_s)) | tee --append "$results/summary"
}

# Several checks run in real time and leave the processors mostly idle. The linter has work for
# minutes, so it runs beside them, in the scheduling class that gives way to everything else.
start_lint() {
    set -m
    (
        chrt --idle --pid 0 "$BASHPID"
        try_check lint
    ) >"$results/lint.log" 2>&1 &
    lint_pid=$!
    set +m
}

finish_lint() {
    wait "$lint_pid"
    lint_pid=
    cat "$results/lint.log"
}

clean_up() {
    [[ -z ${lint_pid:-} ]] || kill -- "-$lint_pid" 2>/dev/null || true
    rm -rf "$results"
}

deep=$(basename --suffix .sh tests/deep/*.sh | xargs)
names=()
for name in "$@"; do
    if [[ $name == deep ]]; then read -r -a group <<<"$deep"; else group=("$name"); fi
    names+=("${group[@]}")
done
choose_steps check "format cycles lint plain_build page sanitizers threads fuzz release $deep" \
    debian13 "${names[@]}"

results=$(mktemp -d)
trap clean_up EXIT
for step in "${steps[@]}"; do
    [[ $step =~ ^(format|cycles|plain_build|sanitizers|threads|fuzz|debian13)$ ]] || build_strictly
    if [[ $step == lint ]]; then start_lint; else try_check "$step"; fi
done
[[ -z ${lint_pid:-} ]] || finish_lint

echo
cat "$results/summary"
passed_count=$(grep -c ' passed in ' "$results/summary") || true
echo "$passed_count passed, $((${#steps[@]} - passed_count)) failed"
((passed_count == ${#steps[@]}))
