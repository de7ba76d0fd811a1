#!/usr/bin/env bash
# Logins and logouts, watched for leaks. Without options, the check takes ten minutes.
set -euo pipefail
"$1/bin/fault_check" soak --seconds 40 --fighters 100 --visitors 100
# AddressSanitizer holds freed memory back, and finds leaks by itself when the server exits.
"$2/bin/fault_check" soak --seconds 20 --fighters 50 --visitors 50 --max-growth 1000
