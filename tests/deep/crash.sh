#!/usr/bin/env bash
# A few kill -9s under load, and a clean stop. Without options, the check does fifty.
set -euo pipefail
"$1/bin/fault_check" crash --kills 5 --players 200
