#include <harness/scratch.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <common/memory.h>

enum {
    MAX_FOLDERS = 8,
    REMOVAL_ATTEMPTS = 8 /* a server that is still running may add a file meanwhile */
};

static const int ENDING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGABRT};

/* Global, because a signal handler reads them. An empty path is a free place. */
static char folders[MAX_FOLDERS][PATH_MAX];
static pid_t owner; /* a forked child leaves the folders alone */

/* Bare system calls, unlike nftw(), are safe in a signal handler. */
static void remove_tree(int parent_fd, const char *name)
{
    int fd = openat(parent_fd, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return;
    alignas(struct dirent64) char entries[2048];
    for (ssize_t size; (size = getdents64(fd, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            at += entry->d_reclen;
            bool is_dots = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;
            if (!is_dots && unlinkat(fd, entry->d_name, 0) != 0)
                remove_tree(fd, entry->d_name);
        }
    }
    close(fd);
    unlinkat(parent_fd, name, AT_REMOVEDIR);
}

static void remove_folder(char *path)
{
    for (int i = 0; i < REMOVAL_ATTEMPTS && access(path, F_OK) == 0; i++)
        remove_tree(AT_FDCWD, path);
    path[0] = '\0';
}

static void remove_all(void)
{
    for (size_t i = 0; i < MAX_FOLDERS && getpid() == owner; i++)
        remove_folder(folders[i]);
}

static void remove_all_and_die(int signal_number)
{
    remove_all();
    raise(signal_number);
}

static void arrange_removal(void)
{
    if (owner)
        return;
    owner = getpid();
    atexit(remove_all);
    struct sigaction ours = {.sa_handler = remove_all_and_die, .sa_flags = (int)SA_RESETHAND};
    sigfillset(&ours.sa_mask);
    for (size_t i = 0; i < COUNT_OF(ENDING_SIGNALS); i++) {
        struct sigaction current;
        if (sigaction(ENDING_SIGNALS[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL)
            sigaction(ENDING_SIGNALS[i], &ours, NULL);
    }
}

static bool make_folder(char path[PATH_MAX], struct failure *failure)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    snprintf(path, PATH_MAX, "%s/sightline-XXXXXX", parent);
    if (mkdtemp(path))
        return true;
    path[0] = '\0';
    return failed(failure, "cannot make a scratch folder in %s: %s", parent, strerror(errno));
}

const char *scratch_create(struct failure *failure)
{
    arrange_removal();
    for (size_t i = 0; i < MAX_FOLDERS; i++) {
        if (folders[i][0])
            continue;
        /* A handler must not see half a path. */
        sigset_t all, before;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, &before);
        bool made = make_folder(folders[i], failure);
        sigprocmask(SIG_SETMASK, &before, NULL);
        return made ? folders[i] : NULL;
    }
    failed(failure, "more than %d scratch folders at once", MAX_FOLDERS);
    return NULL;
}

void scratch_remove(const char *folder)
{
    for (size_t i = 0; i < MAX_FOLDERS; i++)
        if (folder == folders[i])
            remove_folder(folders[i]);
}
