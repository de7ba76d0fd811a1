/* Files for tests about files. Each helper fails the test if it cannot do its job. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <testing.h>

/* A cmocka setup and teardown: the test runs inside an empty folder of its own. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

#define scratch_test(test)                                                                         \
    cmocka_unit_test_setup_teardown(test, enter_scratch_folder, leave_scratch_folder)

/* A growable array (see common/array.h), which the caller frees. */
uint8_t *read_file(const char *path);

void write_file(const char *path, const void *bytes, size_t size);
void copy_file(const char *from, const char *to);
size_t file_size(const char *path);
void invert_file_byte(const char *path, size_t offset);
void assert_files_equal(const char *path, const char *other_path);

/* Runs a script on a database, and returns the first value of its last row, or 0. */
double run_sql(const char *path, const char *script);

/* Counts where `part` occurs in `text`. */
size_t count_occurrences(const char *text, const char *part);
