#include <harness/scratch.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <common/memory.h>

bool scratch_write_text(const char *folder, const char *file_name, const char *text,
                        struct failure *failure)
{
    char *path = format_text("%s/%s", folder, file_name);
    FILE *file = fopen(path, "we");
    bool written = file && fputs(text, file) >= 0;
    if (file && fclose(file) != 0)
        written = false;
    if (!written)
        failed(failure, "cannot write %s: %s", path, strerror(errno));
    free(path);
    return written;
}

static void write_escaped(FILE *stream, const char *text)
{
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
}

static void write_value(FILE *stream, const json_t *value)
{
    if (json_is_string(value))
        write_escaped(stream, json_string_value(value));
    else if (json_is_number(value))
        fprintf(stream, "%.16g", json_number_value(value));
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "yes" : "no", stream);
    for (size_t i = 0; i < json_array_size(value); i++) {
        fputs(i ? "; " : "", stream);
        write_value(stream, json_array_get(value, i));
    }
}

/* Without a row, writes the header. */
static void write_line(FILE *stream, json_t *columns, const json_t *row)
{
    const char *separator = "";
    for (void *at = json_object_iter(columns); at; at = json_object_iter_next(columns, at)) {
        const char *column = json_object_iter_key(at);
        fprintf(stream, "%s\"", separator);
        if (row)
            write_value(stream, json_object_get(row, column));
        else
            write_escaped(stream, column);
        fputc('"', stream);
        separator = ",";
    }
    fputc('\n', stream);
}

bool scratch_write_table(const char *folder, const char *file_name, const json_t *rows,
                         struct failure *failure)
{
    if (json_array_size(rows) == 0)
        return true;
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return failed(failure, "cannot write %s: %s", file_name, strerror(errno));

    json_t *columns = json_object();
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_object_update_missing(columns, json_array_get(rows, i));
    write_line(stream, columns, NULL);
    for (size_t i = 0; i < json_array_size(rows); i++)
        write_line(stream, columns, json_array_get(rows, i));
    json_decref(columns);
    fclose(stream);

    bool written = scratch_write_text(folder, file_name, text, failure);
    free(text);
    return written;
}
