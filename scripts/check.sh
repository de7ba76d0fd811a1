#!/usr/bin/env bash
# The deeper checks: all of them, or those named.
set -euo pipefail
source scripts/build.sh

fuzz_seconds=${FUZZ_SECONDS:-15}
export UBSAN_OPTIONS=print_stacktrace=1

sources() {
    git ls-files --cached --others --exclude-standard -- "$@"
}

build_strictly() {
    configure build -DSIGHTLINE_WERROR=ON
    build_with_page all
}

build_sanitized() {
    configure "$1" -DSIGHTLINE_WERROR=ON -DSIGHTLINE_SANITIZE="$2"
    compile "$1"
}

check_format() {
    sources '*.c' '*.h' '*.cpp' '*.hpp' | xargs clang-format --dry-run --Werror
    sources run .ci/run '*.sh' | xargs shellcheck --external-sources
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
    build_sanitized build-tsan thread
    ctest --test-dir build-tsan --parallel "$(nproc)" --output-on-failure --label-regex threads \
        --no-tests=error
}

check_fuzz() {
    configure build-fuzz -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ \
        -DSIGHTLINE_FUZZ=ON -DSIGHTLINE_SANITIZE=address,undefined
    compile build-fuzz fuzzers
    local fuzzer name seeds
    for fuzzer in build-fuzz/fuzz/fuzz_*; do
        name=${fuzzer##*/}
        mapfile -t seeds < <(find tests -type d -path "*/seeds/$name")
        mkdir -p "build-fuzz/corpus/$name"
        if ! "$fuzzer" -max_total_time="$fuzz_seconds" -artifact_prefix=build-fuzz/ \
            "build-fuzz/corpus/$name" "${seeds[@]}" >"build-fuzz/$name.log" 2>&1; then
            tail -n 60 "build-fuzz/$name.log"
            return 1
        fi
        echo "$name: $(grep '^Done' "build-fuzz/$name.log")"
    done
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

source scripts/steps.sh
run_steps check "format lint page sanitizers threads fuzz deep" "$@"
