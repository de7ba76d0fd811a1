#!/usr/bin/env bash
# Runs a compiler's command line, whose last word is a peer's source. If a new version of the peer
# breaks that file, an empty contender takes its place, so that the rest of the project builds.
"$@" && exit
peer=$(basename "${!#}" .cpp)
echo "warning: the peer $peer does not compile with this version of its library, and is left out" >&2
"${@:1:$#-1}" -x c++ - <<END
#include "contender.h"
const contender_calls ${peer}_calls = {};
END
