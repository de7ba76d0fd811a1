/* Puts faults between SQLite and the disk. An operation is a write or a sync. */
#pragma once

#include <stdbool.h>

/* Lets this many operations through, then fails every one, as a full disk would. */
void disk_fail_after(long operation_count);

/* Returns whether any operation failed. */
bool disk_repair(void);

/* Between these two, any operation blocks. */
void disk_freeze(void);
void disk_thaw(void);
