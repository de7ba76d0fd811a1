#!/usr/bin/env bash
# A server that stands still for 5 s, and one that meets a storm of logins with tokens.
set -euo pipefail
"$1/bin/fault_check" pause --seconds 5
"$1/bin/fault_check" tokens --logins 1000
