/* Comparing what people type, in any script. All text here is valid UTF-8.
 * The caller frees each string that is returned. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

bool spelling_is_ascii(const char *text);

/* Accents composed (NFC), and no space of any kind at either end. */
char *spelling_tidied(const char *text);

/* Also in one letter case and width, so that names which read the same are equal. */
char *spelling_folded(const char *text);

bool spelling_is_same(const char *a, const char *b);

/* Only ASCII letters may differ in case. */
bool spelling_is_among(const char *text, const char *const *words, size_t count);

/* Whether one or two slips of the finger turn `intended` into `typed`. Both are folded. */
bool spelling_is_close(const char *typed, const char *intended);
