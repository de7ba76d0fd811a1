/* Transcripts hold the C, JavaScript and C# clients to the same bits. docs/clients.md has the
 * format. */
#pragma once

#include <stdio.h>

/* Echoes the input lines of `script`, each with what the C library makes of it. */
void transcript_run(FILE *script, FILE *out);
