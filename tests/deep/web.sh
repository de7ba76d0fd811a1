#!/usr/bin/env bash
# The web port's routes and WebSocket, on the server that is built with sanitizers.
set -euo pipefail
cd "$(dirname "$0")/../.."

npm run --silent --prefix page precheck
SIGHTLINE_BUILD=$2 node --test tests/web/{routes,websocket}.test.mjs
