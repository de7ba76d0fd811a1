/* Runs a journal through a new world, with no sockets, and compares the state hash of every tick.
 */
#pragma once

#include <common/cli.h>

#include "settings.h"

enum exit_status replay(const struct settings *settings);
