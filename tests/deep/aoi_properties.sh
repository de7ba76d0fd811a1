#!/usr/bin/env bash
# Holds every AOI index to the oracle on many more seeds than the quick suite has time for.
set -euo pipefail

"${1:?usage: aoi_properties.sh RELEASE_BUILD_FOLDER}/tests/aoi/test_aoi_properties" 12
