#!/usr/bin/env bash
# A cluster on real PostgreSQL and NATS: its rules under ASan, and the first few of the hundred faults
# that `fault_check cluster` does without options. Both mostly wait, so they run side by side.
set -euo pipefail
"$1/bin/fault_check" cluster --faults 5 &
faults_pid=$!
status=0
rules=$("$(dirname "$0")/../cluster/rules.sh" "$2" 2>&1) || status=$?
wait "$faults_pid" || status=$?
if ((status == 0)); then tail -n 1 <<<"$rules"; else echo "$rules"; fi
exit "$status"
