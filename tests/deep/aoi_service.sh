#!/usr/bin/env bash
# Tests aoi_service from Python, in the last build that it is given: the sanitized one, if there are
# two. `aoi_service.sh BUILD --hop JSON_FILE` measures it instead.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/../.." && pwd)
build=${1:?usage: aoi_service.sh BUILD_FOLDER [SANITIZED_BUILD_FOLDER | --hop JSON_FILE]}
shift
if [[ -d ${1:-} ]]; then
    build=$1
    shift
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

protoc --python_out="$scratch" -I"$checkout/aoi/service" aoi_service.proto
# Debian's own Python is the one that has Debian's protobuf.
PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$scratch:$checkout/aoi/service \
    /usr/bin/python3 "$checkout/tests/aoi_service/service_test.py" "$build/bin" "$@"
