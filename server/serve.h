/* Opens every part of the server, runs it until a signal, and closes it. */
#pragma once

#include <common/cli.h>

#include "settings.h"

enum exit_status serve(const struct settings *settings);
