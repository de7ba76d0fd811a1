#include "playback_page.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* The build joins the files of page/playback into this. */
static const unsigned char PAGE[] = {
#include "playback_page.inc"
    0};

static const char RECORDS_MARK[] = "\"RECORDS\"";

/* In JSON a '<' is always inside a string. Escaped, no text of a scenario can end the script. */
static int write_escaped(const char *json, size_t size, void *stream)
{
    for (size_t i = 0; i < size; i++) {
        if (json[i] == '<')
            fputs("\\u003c", stream);
        else
            putc_unlocked(json[i], stream);
    }
    return 0;
}

void playback_page_write(FILE *stream, const struct result *results, size_t count)
{
    const char *page = (const char *)PAGE, *mark = strstr(page, RECORDS_MARK);
    assert(mark);
    json_t *records = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *record = result_json(&results[i]);
        json_object_update(record, results[i].playback);
        json_array_append_new(records, record);
    }
    fwrite(page, 1, (size_t)(mark - page), stream);
    json_dump_callback(records, write_escaped, stream, JSON_COMPACT | JSON_REAL_PRECISION(7));
    fputs(mark + strlen(RECORDS_MARK), stream);
    json_decref(records);
}
