/* Runs a command line as a user would, for the tests of whole programs. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include <common/memory.h>
#include <testing.h>

static char shell_output[1 << 16];

/* Gives the exit status, and leaves both streams in `shell_output`. */
static inline int shell_in(const char *directory, const char *commands)
{
    char *line = format_text("cd '%s' && exec 2>&1 && %s", directory, commands);
    FILE *stream = popen(line, "r");
    free(line);
    assert_non_null(stream);
    shell_output[fread(shell_output, 1, sizeof shell_output - 1, stream)] = '\0';
    int status = pclose(stream);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}
