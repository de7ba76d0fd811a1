#!/usr/bin/env bash
# Fails if modules include one another in a circle. A module is a .c file with the header of the
# same name, which is beside it or under its folder's include/.
set -euo pipefail
cd "${1:-$(dirname "$0")/..}"

# Prints "MODULE MODULE" for each include of one of the project's own headers.
list_includes() {
    local files
    mapfile -t files < <(git ls-files --cached --others --exclude-standard -- '*.c' '*.h')
    awk '
    function module_of(path) {
        sub(/\/include\/[^\/]+\//, "/", path)
        sub(/\.[ch]$/, "", path)
        return path in has_source || !(in_src(path) in has_source) ? path : in_src(path)
    }
    # Where a library with include/ and src/ folders keeps the source of a public header.
    function in_src(module) {
        sub(/[^\/]+$/, "src/&", module)
        return module
    }
    function beside(file, name) {
        sub(/[^\/]+$/, "", file)
        file = file name
        while (sub(/[^\/]+\/\.\.\//, "", file))
            continue
        return file
    }
    # The header that ends with this name and shares the most folders with the file.
    function nearest(file, name,    folder, header) {
        for (folder = file; sub(/[^\/]+\/?$/, "", folder);)
            for (header in is_file)
                if (index(header, folder) == 1 || folder == "")
                    if (substr(header, length(header) - length(name)) == "/" name)
                        return header
    }
    BEGIN {
        for (i = 1; i < ARGC; i++) {
            is_file[path = ARGV[i]]
            if (sub(/\.c$/, "", path))
                has_source[path]
            else if (sub(/.*\/include\//, "", path))
                public[path] = ARGV[i]
        }
    }
    /^#include/ {
        name = substr($2, 2, length($2) - 2)
        if ($2 ~ /^"/ && beside(FILENAME, name) in is_file)
            header = beside(FILENAME, name)
        else
            header = name in public ? public[name] : $2 ~ /^"/ ? nearest(FILENAME, name) : ""
        if (header)
            print module_of(FILENAME), module_of(header)
    }' "${files[@]}"
}

includes=$(list_includes | sort -u)
if ! cycles=$(LC_ALL=C tsort <<<"$includes" 2>&1 >/dev/null); then
    sed 's/.*input contains a loop.*/These modules include one another in a circle:/; s/^tsort:/ /' \
        <<<"$cycles" >&2
    exit 1
fi
echo "no cycle among $(wc -l <<<"$includes") includes between modules"
