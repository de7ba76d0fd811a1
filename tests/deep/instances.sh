#!/usr/bin/env bash
# 10,000 copies of the demo world's crypt open and close with flat memory, each within a tick.
set -euo pipefail
"$1/bin/instance_bench"
