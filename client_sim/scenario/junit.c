#include "junit.h"

#include <string.h>

#include <utf8proc.h>

static bool xml_allows(utf8proc_int32_t character)
{
    return (character >= ' ' && character != 0xFFFE && character != 0xFFFF) || character == '\n' ||
           character == '\t';
}

/* A file's name or a server's log may hold bytes that XML cannot: each becomes a question mark. */
static void write_escaped(FILE *stream, const char *text, size_t size)
{
    for (const char *end = text + size; text < end;) {
        utf8proc_int32_t character;
        utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)text, end - text, &character);
        if (length < 1 || !xml_allows(character))
            fputc('?', stream);
        else if (strchr("<>&\"", *text))
            fprintf(stream, "&#%d;", *text);
        else
            fwrite(text, 1, (size_t)length, stream);
        text += length < 1 ? 1 : length;
    }
}

static void write_case(FILE *stream, const struct result *result)
{
    static const char *const ELEMENTS[] = {
        [EXIT_OK] = "system-out", [EXIT_RUN_FAILED] = "failure", [EXIT_BAD_INPUT] = "error"};
    fputs("    <testcase classname=\"scenario\" name=\"", stream);
    write_escaped(stream, result->path, strlen(result->path));
    fprintf(stream, "\" time=\"%.3f\">", result->seconds);
    if (result->status != EXIT_OK || *result->report) {
        fprintf(stream, "<%s", ELEMENTS[result->status]);
        if (result->status != EXIT_OK) {
            fputs(" message=\"", stream);
            write_escaped(stream, result->report, strcspn(result->report, "\n"));
            fputc('"', stream);
        }
        fputc('>', stream);
        write_escaped(stream, result->report, strlen(result->report));
        fprintf(stream, "</%s>", ELEMENTS[result->status]);
    }
    fputs("</testcase>\n", stream);
}

void junit_write(FILE *stream, const struct result *results, size_t count)
{
    double seconds = 0;
    for (size_t i = 0; i < count; i++)
        seconds += results[i].seconds;
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"scenarios\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
            "time=\"%.3f\">\n",
            count, results_with(results, count, EXIT_RUN_FAILED),
            results_with(results, count, EXIT_BAD_INPUT), seconds);
    for (size_t i = 0; i < count; i++)
        write_case(stream, &results[i]);
    fputs("  </testsuite>\n</testsuites>\n", stream);
}
