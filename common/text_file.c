#include <common/text_file.h>

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <utf8proc.h>

#include <common/memory.h>
#include <common/output_file.h>

enum {
    FIRST_READ_BYTES = 4096,
    BYTES_PER_MIB = 1 << 20,
    DOS_END_OF_FILE = 0x1a
};

#define UTF8_BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool starts_with(const struct text_file *file, const char *bytes)
{
    return file->size >= strlen(bytes) && memcmp(file->text, bytes, strlen(bytes)) == 0;
}

/* NULL unless the file is UTF-16. With no mark, the zero halves of two ASCII letters show it. */
static const char *utf16_encoding(const struct text_file *file)
{
    const char *byte = file->text;
    bool long_enough = file->size >= 4;
    if (starts_with(file, "\xff\xfe") ||
        (long_enough && byte[0] && !byte[1] && byte[2] && !byte[3]))
        return "UTF-16LE";
    if (starts_with(file, "\xfe\xff") ||
        (long_enough && !byte[0] && byte[1] && !byte[2] && byte[3]))
        return "UTF-16BE";
    return NULL;
}

static bool convert_from_utf16(struct text_file *file, const char *encoding,
                               struct failure *failure)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return failed(failure, "%s: this system can't read UTF-16; save it as UTF-8", file->name);

    size_t room = file->size / 2 * 3, unread = file->size;
    char *utf8 = reallocate(NULL, room + 1), *from = file->text, *to = utf8;
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    free(file->text);
    file->text = utf8;
    file->size = (size_t)(to - utf8);
    return unread == 0 ||
           failed(failure, "%s: this UTF-16 is damaged or cut short; save it again as UTF-8",
                  file->name);
}

static void strip_marks_and_unify_line_ends(struct text_file *file)
{
    const char *from = file->text, *end = from + file->size;
    if (starts_with(file, UTF8_BYTE_ORDER_MARK))
        from += strlen(UTF8_BYTE_ORDER_MARK);
    if (end > from && end[-1] == DOS_END_OF_FILE)
        end--;

    char *to = file->text;
    for (; from < end; from++) {
        if (*from != '\r')
            *to++ = *from;
        else if (from + 1 == end || from[1] != '\n')
            *to++ = '\n';
    }
    *to = '\0';
    file->size = (size_t)(to - file->text);
}

static bool check_utf8(const struct text_file *file, struct failure *failure)
{
    const uint8_t *at = (const uint8_t *)file->text, *end = at + file->size;
    size_t line = 1, column = 1;
    while (at < end) {
        utf8proc_int32_t character = *at;
        utf8proc_ssize_t length = *at < 0x80 ? 1 : utf8proc_iterate(at, end - at, &character);
        if (length < 0 || character == '\0')
            return failed(failure,
                          "%s:%zu:%zu: byte 0x%02X is not UTF-8 text. If this is a workbook, an "
                          "archive, or in a code page such as GBK or Windows-1252, save it as "
                          "UTF-8 (in Excel, \"CSV UTF-8\")",
                          file->name, line, column, *at);
        line += character == '\n';
        column = character == '\n' ? 1 : column + 1;
        at += length;
    }
    return true;
}

/* The raw bytes have room for a NUL after them. */
static bool decode(struct text_file *file, struct failure *failure)
{
    const char *utf16 = utf16_encoding(file);
    if (utf16 && !convert_from_utf16(file, utf16, failure))
        return false;
    strip_marks_and_unify_line_ends(file);
    return check_utf8(file, failure);
}

static bool too_large(const struct text_file *file, size_t max_bytes, struct failure *failure)
{
    return failed(failure, "%s: the file is larger than the limit of %g MiB", file->name,
                  (double)max_bytes / BYTES_PER_MIB);
}

/* A pipe has no size to check beforehand, so the buffer grows up to the limit. */
static bool read_stream(struct text_file *file, FILE *stream, size_t max_bytes,
                        struct failure *failure)
{
    struct stat status;
    size_t stated_bytes = fstat(fileno(stream), &status) == 0 ? (size_t)status.st_size : 0;
    if (stated_bytes > max_bytes)
        return too_large(file, max_bytes, failure);

    for (size_t capacity = stated_bytes + FIRST_READ_BYTES;; capacity *= 2) {
        if (capacity > max_bytes)
            capacity = max_bytes + 1;
        file->text = reallocate(file->text, capacity);
        file->size += fread(file->text + file->size, 1, capacity - file->size, stream);
        if (ferror(stream))
            return failed(failure, "%s: %s", file->name, strerror(errno));
        if (file->size > max_bytes)
            return too_large(file, max_bytes, failure);
        if (file->size < capacity)
            return true;
    }
}

bool text_file_read(struct text_file *file, const char *path, size_t max_bytes,
                    struct failure *failure)
{
    *file = (struct text_file){0};
    if (!output_check_input(path, failure))
        return false;
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return failed(failure, "%s: %s", path, strerror(errno));

    file->name = copy_text(path);
    bool is_text = read_stream(file, stream, max_bytes, failure) && decode(file, failure);
    fclose(stream);
    if (!is_text)
        text_file_free(file);
    return is_text;
}

bool text_file_read_or_report(struct text_file *file, const char *path, size_t max_bytes,
                              struct problems *problems)
{
    struct failure failure;
    return text_file_read(file, path, max_bytes, &failure) ||
           report_problem(problems, (struct place){0}, "%s", failure.text);
}

bool text_file_from_bytes(struct text_file *file, const char *name, const void *bytes, size_t size,
                          struct failure *failure)
{
    *file =
        (struct text_file){copy_text(name), reallocate(copy_bytes(bytes, size), size + 1), size};
    bool is_text = decode(file, failure);
    if (!is_text)
        text_file_free(file);
    return is_text;
}

void text_file_free(struct text_file *file)
{
    free(file->name);
    free(file->text);
    *file = (struct text_file){0};
}
