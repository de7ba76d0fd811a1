#!/usr/bin/env bash
# Sync's suites at full size: crowds of 1,000, and many more seeds of random play.
set -euo pipefail

"$1/tests/sync/test_sync_crowds" 1000
"$1/tests/sync/test_sync_random" 25
"$2/tests/sync/test_sync_random" 4
