# shellcheck shell=bash
# The last release, built from history, for the checks and benchmarks that compare with it.

release_commit=f6bc906
release_folder=$PWD/build-release/$release_commit

# build_last_release FOLDER BUILD_TYPE: its scene_server and client_sim, in $release_folder/FOLDER
build_last_release() {
    if [[ ! -f $release_folder/CMakeLists.txt ]]; then
        if ! git cat-file -e "$release_commit^{commit}"; then
            echo "run: this clone lacks the release's commit; do git fetch --unshallow" >&2
            return 1
        fi
        mkdir -p "$release_folder"
        git archive "$release_commit" | tar -x -C "$release_folder"
    fi
    cmake -S "$release_folder" -B "$release_folder/$1" -G Ninja --log-level=WARNING \
        -DCMAKE_BUILD_TYPE="$2" -DSIGHTLINE_TESTS=OFF -DSIGHTLINE_PEERS=OFF >/dev/null
    compile "$release_folder/$1" scene_server client_sim
}
