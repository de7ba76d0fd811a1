/* A user's movement log as a script: one batch of changes for each tick that appears in it. */
#pragma once

#include <formats/movement_log.h>

#include "script.h"

struct log_views {
    float radius; /* for rows that give none; 0 is no view */
    float margin;
};

/* The log must outlive it. The caller destroys it. */
struct script *log_script(const struct movement_log *log, struct log_views views);

/* The tick of the step that a log's script made last. */
int64_t log_script_tick(const struct script *script);
