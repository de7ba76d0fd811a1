# shellcheck shell=bash

# run_steps PREFIX "ALL STEPS" [STEP...]: calls PREFIX_STEP for each step named, or else for all
run_steps() {
    local prefix=$1 all=$2 step started steps=("${@:3}")
    ((${#steps[@]})) || read -r -a steps <<<"$all"
    for step in "${steps[@]}"; do
        if [[ " $all " != *" $step "* ]]; then
            echo "run: $prefix takes any of: $all; not \"$step\"" >&2
            exit 2
        fi
    done
    for step in "${steps[@]}"; do
        echo "== $step"
        started=$SECONDS
        "${prefix}_$step"
        echo "== $step: done in $((SECONDS - started)) s"
    done
}
