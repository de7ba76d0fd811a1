#!/usr/bin/env bash
# Good bots beside clients that never read or send garbage. Without options, there are 500 and 100.
set -euo pipefail
"$1/bin/fault_check" hostile --good 200 --deaf 20 --garbage 20
