/* Where a command's results go: a table for people, and JSON for `--json FILE`. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <jansson.h>

/* Standard output, or standard error when `--json -` has taken that. `json_path` may be NULL. */
FILE *figures_table_stream(const char *json_path);

/* Checks before a long run that its result can be written, and logs why not. Changes no file,
 * and refuses to replace one that is not text. */
bool figures_can_write(const char *path);

/* Takes over `figures`. Does nothing with a NULL path; logs the cause of a failure. */
bool figures_write_json(const char *json_path, json_t *figures);

struct figure {
    const char *key;
    json_t *value;
};

/* Takes over the values, and returns the object. */
json_t *figures_add(json_t *object, const struct figure *figures, size_t count);

static inline json_t *json_of_count(uint64_t count)
{
    return json_integer((json_int_t)count);
}
