/* These definitions take the place of the C library's, for the whole test program. */
#include "fake_disk.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static _Atomic long operations_left = LONG_MAX;

void disk_fail_after(long operation_count)
{
    operations_left = operation_count;
}

bool disk_repair(void)
{
    bool has_failed = operations_left < 0;
    operations_left = LONG_MAX;
    return has_failed;
}

void disk_freeze(void)
{
    pthread_mutex_lock(&gate);
}

void disk_thaw(void)
{
    pthread_mutex_unlock(&gate);
}

static bool lets_through(void)
{
    disk_freeze();
    disk_thaw();
    if (operations_left-- > 0)
        return true;
    errno = ENOSPC;
    return false;
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset)
{
    return lets_through() ? syscall(SYS_pwrite64, fd, buf, n, offset) : -1;
}

/* Nothing here cuts the power, so a sync that is let through need not happen. */
int fdatasync(int fildes)
{
    (void)fildes;
    return lets_through() ? 0 : -1;
}

int fsync(int fd)
{
    return fdatasync(fd);
}
