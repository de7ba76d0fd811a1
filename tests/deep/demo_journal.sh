#!/usr/bin/env bash
# A user who records with no --data keeps no copy of the content, so the demo world must not change.
set -euo pipefail
"$1/bin/scene_server" --replay "$(dirname "$0")/../server/journals/demo-1.journal"
