#!/usr/bin/env bash
# follow_tutorial.sh PAGE PROGRAMS: does what a Markdown page tells its reader to, in an empty folder.
#
# A fenced block that follows "`some/path`:" is saved as that file. In a `console` block, each line
# that starts with "$ " is run, and must print the lines below it, where "..." stands for any lines.
# It must exit with 0, or with 1 if the page shows a failure. Any other block is an error.
set -euo pipefail
page=$(readlink -f "$1")
PATH=$(readlink -f "$2"):$PATH
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

fail() {
    echo "$page:$line_number: $*" >&2
    exit 1
}

command='' shown=() command_count=0

run_command() {
    [[ -n $command ]] || return 0
    local line pattern='' output status=0 wanted_status=0
    for line in "${shown[@]}"; do
        if [[ $line == ... ]]; then pattern+='*'; else pattern+=$(printf %q "$line")$'\n'; fi
        if [[ $line =~ \ [1-9][0-9]*\ failed$ ]]; then wanted_status=1; fi
    done
    output=$(bash -c "$command" 2>&1 </dev/null) || status=$?
    # shellcheck disable=SC2053
    [[ $status == "$wanted_status" && ${output:+$output$'\n'} == $pattern ]] ||
        fail "\"$command\" exited with $status, and printed:"$'\n'"$output"
    command='' shown=() command_count=$((command_count + 1))
}

# shellcheck disable=SC2016
fence='```' names_a_file='`([^` ]+)`:$'
block='' prose='' line_number=0
while IFS= read -r line; do
    line_number=$((line_number + 1))
    if [[ -z $block && $line == "${fence}console" ]]; then
        block=console
    elif [[ -z $block && $line == "$fence"* ]]; then
        [[ $prose =~ $names_a_file ]] || fail "this block is neither a file nor a console"
        block=file file=${BASH_REMATCH[1]}
        install -D --mode 644 /dev/null "$file"
    elif [[ -z $block ]]; then
        prose=${line:-$prose}
    elif [[ $line == "$fence" ]]; then
        run_command
        block='' prose=''
    elif [[ $block == file ]]; then
        printf '%s\n' "$line" >>"$file"
    elif [[ $line == '$ '* ]]; then
        run_command
        command=${line#'$ '}
    else
        shown+=("$line")
    fi
done <"$page"

((command_count > 0)) || fail "the page has no command"
echo "all $command_count commands print what the page shows"
