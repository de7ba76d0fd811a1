# shellcheck shell=bash
# A command made of named steps, each a function called PREFIX_STEP.

# choose_steps PREFIX "USUAL STEPS" "OPTIONAL STEPS" [STEP...]: sets `steps` to those named, or else
# to the usual ones
choose_steps() {
    local prefix=$1 usual=$2 optional=$3 step
    steps=("${@:4}")
    if [[ ${steps[0]:-} == --help ]]; then
        echo "Usage: ./run $prefix [NAME...]"$'\n\n'"Runs those named, or else all of: $usual"
        [[ -z $optional ]] || echo "Only when named: $optional"
        exit
    fi
    ((${#steps[@]})) || read -r -a steps <<<"$usual"
    for step in "${steps[@]}"; do
        if [[ " $usual $optional " != *" $step "* ]]; then
            echo "run: $prefix takes any of: $usual${optional:+ $optional}; not \"$step\"" >&2
            exit 2
        fi
    done
}

# run_step PREFIX STEP
run_step() {
    local started=$SECONDS
    echo "== $2"
    "$1_$2"
    echo "== $2: done in $((SECONDS - started)) s"
}

# run_steps PREFIX "USUAL STEPS" "OPTIONAL STEPS" [STEP...]
run_steps() {
    local step
    choose_steps "$@"
    for step in "${steps[@]}"; do
        run_step "$1" "$step"
    done
}
