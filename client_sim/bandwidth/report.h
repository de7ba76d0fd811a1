/* A finished study as one HTML page that needs no other file. */
#pragma once

#include "study.h"

/* The command as a shell would take it. The caller frees it. */
char *report_quote_command(int argc, char **argv);

/* Writes to the study's `html_path`. Logs the cause of a failure. */
bool report_write(const struct study *study, const char *command_line);
