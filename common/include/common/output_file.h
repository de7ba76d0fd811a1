/* A file that a command writes. It takes the place of the old one only when it is complete, so
 * Ctrl-C or a failed run leaves what was there. And no command may write a file that it reads. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include <common/failure.h>

/* Gives a stream to write to, or NULL. */
FILE *output_open(const char *path, struct failure *failure);

/* Closes the stream, and puts what was written at `path`. To give up, fclose() it instead. */
bool output_commit(FILE *stream, const char *path, struct failure *failure);

/* Whether two paths lead to one regular file, which need not exist yet. */
bool output_is_same_file(const char *a, const char *b);

/* Notes, at start-up, that an option names an output. Both strings last for the whole run. */
void output_declare(const char *option_name, const char *path);

/* Fails when `path` is a declared output. */
bool output_check_input(const char *path, struct failure *failure);
