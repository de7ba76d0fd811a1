/* The limit on open files, which thousands of sockets soon reach. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <common/failure.h>

/* Makes room for this many sockets and a few files. When the system allows fewer, it takes what
 * there is, and the failure says what to change. */
bool file_limit_raise(uint32_t socket_count, struct failure *failure);
