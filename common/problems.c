#include <common/problems.h>

#include <inttypes.h>
#include <stdarg.h>

enum {
    MAX_CAUSE_BYTES = 1024
};

static void write_place(FILE *stream, struct place place)
{
    if (!place.file)
        return;
    fputs(place.file, stream);
    if (place.line)
        fprintf(stream, ":%" PRIu32, place.line);
    if (place.line && place.column)
        fprintf(stream, ":%" PRIu32, place.column);
    fputs(": ", stream);
}

static void write_line(FILE *stream, struct place place, bool is_warning, const char *consequence,
                       const char *format, va_list arguments)
{
    char cause[MAX_CAUSE_BYTES];
    vsnprintf(cause, sizeof cause, format, arguments);
    /* A cause quotes the file, which may hold line breaks and terminal escapes. */
    for (char *at = cause; *at; at++) {
        if ((unsigned char)*at < ' ')
            *at = '?';
    }
    write_place(stream, place);
    fprintf(stream, "%s%s%s%s\n", is_warning ? "warning: " : "", cause, consequence ? "; " : "",
            consequence ? consequence : "");
}

static bool has_room(const struct problems *problems, size_t written, const char *kind)
{
    if (!problems->stream)
        return false;
    if (written == problems->limit)
        fprintf(problems->stream, "only the first %zu %s are shown\n", written, kind);
    return written < problems->limit;
}

static void add_problem(struct problems *problems, struct place place, const char *format,
                        va_list arguments)
{
    const char *consequence = problems->consequence;
    if (has_room(problems, problems->count++, consequence ? "of these warnings" : "problems"))
        write_line(problems->stream, place, consequence != NULL, consequence, format, arguments);
}

static void add_warning(struct problems *problems, struct place place, const char *format,
                        va_list arguments)
{
    if (has_room(problems, problems->warning_count++, "warnings"))
        write_line(problems->stream, place, true, NULL, format, arguments);
}

bool report_problem(struct problems *problems, struct place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_problem(problems, place, format, arguments);
    va_end(arguments);
    return false;
}

void report_warning(struct problems *problems, struct place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_warning(problems, place, format, arguments);
    va_end(arguments);
}

void report_ignored(struct problems *problems, struct place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (problems->is_strict ? add_problem : add_warning)(problems, place, format, arguments);
    va_end(arguments);
}
