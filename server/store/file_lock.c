#include "file_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <common/memory.h>

static const mode_t OWNER_ONLY = S_IRUSR | S_IWUSR;

static bool ensure_plain_file(const char *path, struct failure *failure)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, OWNER_ONLY);
        if (fd < 0)
            return failed(failure, "cannot create it: %s", strerror(errno));
        close(fd);
        return true;
    }
    if (!S_ISREG(status.st_mode))
        return failed(failure, "it is not a regular file");
    if (status.st_nlink > 1)
        return failed(failure, "it has another name (a hard link), which SQLite cannot use safely");
    return true;
}

static bool is_file_at(int fd, const char *path)
{
    struct stat opened, named;
    return fstat(fd, &opened) == 0 && stat(path, &named) == 0 && opened.st_ino == named.st_ino;
}

/* Returns the descriptor, or -1 with errno set. */
static int lock_file(const char *path)
{
    for (;;) {
        int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, OWNER_ONLY);
        if (fd < 0)
            return -1;
        int error = flock(fd, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
        /* A server that was stopping may have removed the file after we opened it. */
        if (!error && is_file_at(fd, path))
            return fd;
        close(fd);
        if (error) {
            errno = error;
            return -1;
        }
    }
}

bool file_lock_take(struct file_lock *lock, const char *path, struct failure *failure)
{
    if (!ensure_plain_file(path, failure))
        return false;
    char *real_path = realpath(path, NULL);
    if (!real_path)
        return failed(failure, "%s", strerror(errno));

    char *lock_path = format_text("%s.lock", real_path);
    int lock_fd = lock_file(lock_path);
    if (lock_fd >= 0) {
        *lock = (struct file_lock){real_path, lock_path, lock_fd};
        return true;
    }
    if (errno == EWOULDBLOCK)
        failed(failure, "it is in use by another server");
    else
        failed(failure, "cannot lock %s: %s", lock_path, strerror(errno));
    free(lock_path);
    free(real_path);
    return false;
}

void file_lock_release(struct file_lock *lock)
{
    if (!lock->path)
        return;
    unlink(lock->lock_path);
    close(lock->lock_fd);
    free(lock->lock_path);
    free(lock->path);
}
