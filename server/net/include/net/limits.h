/* What one connection, and one batch of writes, may cost. */
#pragma once

enum {
    SEND_BUFFER_BYTES = 32 << 10, /* asked of the kernel, which doubles it */
    LINGER_S = 2,                 /* for a closed connection's last bytes to be read */
    MAX_LINGERING = 1024,
    MIN_WRITES_FOR_THREAD = 500, /* fewer are not worth waking it for */

    /* In one batch. Past this, a write goes directly, unless its socket is in the batch already. */
    MAX_POSTED_BYTES = 16 << 20,
};
