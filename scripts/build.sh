# shellcheck shell=bash
# Configuring and building, from the top of the checkout.

# configure FOLDER [OPTION...]
configure() {
    local folder=$1 options=()
    [[ -f $folder/CMakeCache.txt ]] || ! command -v ninja >/dev/null || options=(-G Ninja)
    [[ -z ${SIGHTLINE_WERROR:-} ]] || options+=("-DSIGHTLINE_WERROR=$SIGHTLINE_WERROR")
    cmake -S . -B "$folder" "${options[@]}" --log-level=WARNING "${@:2}" >/dev/null
}

# compile FOLDER [TARGET...]
compile() {
    local folder=$1 targets=("${@:2}")
    cmake --build "$folder" --parallel "$(nproc)" --target "${targets[@]:-all}" >&2
}

# run_suites FOLDER [CTEST_FLAG...]
run_suites() {
    ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
}

# build_release [TARGET...]
build_release() {
    configure build -DCMAKE_BUILD_TYPE=Release
    compile build "$@"
}

# build_with_page [TARGET...]: the only build that needs Node
build_with_page() {
    configure build -DCMAKE_BUILD_TYPE=Release -DSIGHTLINE_PAGE=ON
    compile build "$@"
}
