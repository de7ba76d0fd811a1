/* Runs a command once for each AOI index that the library has, with `--aoi INDEX` added. */
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <aoi/aoi.h>
#include <common/array.h>

static bool succeeds_on(const char *index, char *const *command, size_t word_count)
{
    const char **arguments = allocate_zeroed(word_count + 3, sizeof *arguments);
    memcpy(arguments, command, word_count * sizeof *arguments);
    arguments[word_count] = "--aoi";
    arguments[word_count + 1] = index;
    printf("== %s\n", index);
    fflush(stdout);

    pid_t pid;
    int status = -1;
    if (posix_spawn(&pid, command[0], NULL, NULL, (char **)arguments, environ) == 0)
        waitpid(pid, &status, 0);
    free(arguments);
    return status == 0;
}

int main(int argc, char **argv)
{
    bool succeeded = argc > 1;
    for (size_t i = 0; argc > 1 && aoi_index_name(i); i++)
        succeeded &= succeeds_on(aoi_index_name(i), argv + 1, (size_t)argc - 1);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
