#!/usr/bin/env bash
# The deeper checks: all of them, or those named.
set -euo pipefail
source scripts/build.sh
source scripts/steps.sh

release_commit=f6bc906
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
    sources '*.py' | xargs /usr/bin/python3 -m pyflakes
    sources '*.py' | xargs /usr/bin/mypy --disallow-untyped-defs --ignore-missing-imports \
        --cache-dir=/dev/null
}

check_cycles() {
    scripts/include_cycles.sh
}

check_lint() {
    build_strictly
    # One file at a time: given several, the analyser misreads va_start in all but the first.
    sources '*.c' '*.cpp' | xargs -P "$(nproc)" -n 1 clang-tidy -p build --quiet 2>&1 |
        { grep -v ' warnings\? generated\.$' || true; }
}

check_page() {
    build_strictly
    npm run --prefix page check
}

check_sanitizers() {
    build_sanitized build-asan address,undefined
    ctest --test-dir build-asan --parallel "$(nproc)" --output-on-failure
}

check_threads() {
    build_sanitized build-tsan thread thread_tests
    ctest --test-dir build-tsan --parallel "$(nproc)" --output-on-failure --label-regex threads \
        --no-tests=error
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
    build_strictly
    local folder=$PWD/build-release/$release_commit
    if [[ ! -d $folder ]]; then
        if ! git cat-file -e "$release_commit^{commit}"; then
            echo "run: this clone lacks the release's commit; do git fetch --unshallow" >&2
            return 1
        fi
        mkdir -p "$folder"
        git archive "$release_commit" | tar -x -C "$folder"
    fi
    # Without optimisation it builds in half the time, and plays the same.
    cmake -S "$folder" -B "$folder/build" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
        -DSIGHTLINE_TESTS=OFF -DSIGHTLINE_PEERS=OFF >/dev/null
    compile "$folder/build" scene_server client_sim
    tests/release.sh "$PWD/build" "$folder"
}

check_debian13() {
    scripts/debian13.sh
}

check_deep() {
    build_strictly
    build_sanitized build-asan address,undefined
    local script
    for script in tests/deep/*.sh; do
        [[ -x $script ]] || continue
        echo "-- $script"
        "$script" "$PWD/build" "$PWD/build-asan"
    done
}

# Several checks run in real time and leave the processors mostly idle. The linter has work for
# minutes, so it runs beside them, in the scheduling class that gives way to everything else.
start_lint() {
    build_strictly
    set -m
    (
        chrt --idle --pid 0 "$BASHPID"
        run_step check lint
    ) >build/lint.log 2>&1 &
    lint_pid=$!
    set +m
    trap 'kill -- "-$lint_pid" 2>/dev/null || true' EXIT
}

finish_lint() {
    local status=0
    wait "$lint_pid" || status=$?
    trap - EXIT
    cat build/lint.log
    return "$status"
}

choose_steps check "format lint page sanitizers threads fuzz release deep" "cycles debian13" "$@"
for step in "${steps[@]}"; do
    if [[ $step == lint ]]; then start_lint; else run_step check "$step"; fi
done
[[ -z ${lint_pid:-} ]] || finish_lint
