/* A scratch folder as each test's working directory, and loading that keeps what was reported. */
#pragma once

#include "testing.h"

#include <common/memory.h>
#include <content/content.h>
#include <formats/movement_log.h>

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)
#define INPUTS SOURCE_DIR "/tests/content/inputs/"
#define FIXTURES SOURCE_DIR "/tests/content/maps/"

int enter_folder(void **state);
int leave_folder(void **state);

void write_bytes(const char *name, const void *bytes, size_t size);
void write_file(const char *name, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For JSON and XML: writes each ' as ", which keeps the tests readable. */
void write_markup(const char *name, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* `head`, then `piece` that many times, then `tail`. */
void write_repeated(const char *name, const char *head, const char *piece, size_t times,
                    const char *tail);
void copy_fixture(const char *fixture, const char *name);

/* What these return lasts until the next load or the end of the test. `map` may be NULL. */
const struct content *try_content(const char *map);
const struct content *load_content(const char *map);
const struct content *try_options(struct content_options options); /* the folder may be NULL */
const struct movement_log *try_log(struct movement_log_options options); /* of log.csv */
const struct movement_log *load_log(struct movement_log_options options);
const char *last_report(void);

#define assert_refused(loaded, part)                                                               \
    do {                                                                                           \
        assert_null(loaded);                                                                       \
        assert_contains(last_report(), part);                                                      \
    } while (0)

/* `picture` has a character for each square metre, '#' where the ground is blocked at its centre,
 * and a space after each row. */
void assert_ground(const struct content *content, const char *picture);
