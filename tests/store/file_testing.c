#include "file_testing.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sqlite3.h>

#include <common/array.h>
#include <harness/scratch.h>

static const char *folder;

int enter_scratch_folder(void **state)
{
    (void)state;
    folder = scratch_create(&(struct failure){0});
    return folder ? chdir(folder) : -1;
}

int leave_scratch_folder(void **state)
{
    (void)state;
    scratch_remove(folder);
    return chdir("/");
}

size_t file_size(const char *path)
{
    struct stat status;
    assert_true(stat(path, &status) == 0);
    return (size_t)status.st_size;
}

uint8_t *read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    uint8_t *bytes = NULL, chunk[4096];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, file)) > 0;)
        append_bytes(&bytes, chunk, size);
    fclose(file);
    return bytes;
}

void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_true(!size || fwrite(bytes, size, 1, file) == 1);
    assert_int_equal(fclose(file), 0);
}

void copy_file(const char *from, const char *to)
{
    uint8_t *bytes = read_file(from);
    write_file(to, bytes, arrlenu(bytes));
    arrfree(bytes);
}

void invert_file_byte(const char *path, size_t offset)
{
    uint8_t *bytes = read_file(path);
    assert_true(offset < arrlenu(bytes));
    bytes[offset] ^= UINT8_MAX;
    write_file(path, bytes, arrlenu(bytes));
    arrfree(bytes);
}

void assert_files_equal(const char *path, const char *other_path)
{
    uint8_t *bytes = read_file(path), *other_bytes = read_file(other_path);
    assert_int_equal(arrlenu(bytes), arrlenu(other_bytes));
    assert_memory_equal(bytes, other_bytes, arrlenu(bytes));
    arrfree(bytes);
    arrfree(other_bytes);
}

static int keep_first_value(void *value, int column_count, char **texts, char **names)
{
    (void)names;
    *(double *)value = column_count && texts[0] ? strtod(texts[0], NULL) : 0;
    return 0;
}

double run_sql(const char *path, const char *script)
{
    sqlite3 *sqlite;
    double value = 0;
    if (sqlite3_open(path, &sqlite) != SQLITE_OK ||
        sqlite3_exec(sqlite, script, keep_first_value, &value, NULL) != SQLITE_OK)
        fail_msg("%s: %s", script, sqlite3_errmsg(sqlite));
    sqlite3_close(sqlite);
    return value;
}

size_t count_occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, part)); at += strlen(part))
        count++;
    return count;
}
