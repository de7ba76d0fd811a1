#!/usr/bin/env bash
# The simulated network agrees with a proxy that really delays. $1 is the Release build folder.
set -euo pipefail

"$1/tests/labs/real_delay"
