#include <common/file_limit.h>

#include <errno.h>
#include <string.h>
#include <sys/resource.h>

enum {
    SPARE_FILES = 64
};

bool file_limit_raise(uint32_t socket_count, struct failure *failure)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return failed(failure, "cannot read the limit on open files: %s", strerror(errno));
    rlim_t needed = (rlim_t)socket_count + SPARE_FILES;
    if (limit.rlim_cur >= needed)
        return true;
    limit.rlim_cur = limit.rlim_max;
    if (setrlimit(RLIMIT_NOFILE, &limit) != 0)
        return failed(failure, "cannot raise the limit on open files: %s", strerror(errno));
    return limit.rlim_cur >= needed ||
           failed(failure,
                  "%u connections need %ju open files, and the hard limit is %ju: raise it "
                  "(ulimit -Hn), or ask for fewer",
                  socket_count, (uintmax_t)needed, (uintmax_t)limit.rlim_max);
}
