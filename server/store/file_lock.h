/* Keeps a second server away from a database, by a lock on a file beside it. */
#pragma once

#include <common/failure.h>

struct file_lock {
    char *path; /* of the database: absolute, with no symbolic link in it */
    char *lock_path;
    int lock_fd;
};

/* Makes an empty database file if there is none. */
bool file_lock_take(struct file_lock *lock, const char *path, struct failure *failure);

/* Does nothing with a zeroed lock. */
void file_lock_release(struct file_lock *lock);
