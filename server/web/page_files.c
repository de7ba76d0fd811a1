/* The browser page's files, as the build left them. */
#include <fts.h>

#include <common/array.h>
#include <common/log.h>
#include <common/text_file.h>

#include "documents.h"

enum {
    MAX_FILE_BYTES = 1 << 20
};

static const struct {
    const char *suffix, *content_type;
} file_types[] = {
    {".html", "text/html; charset=utf-8"},     {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"}, {".svg", "image/svg+xml"},
    {".txt", "text/plain; charset=utf-8"},
};

/* NULL for a file that is not served. */
static const char *content_type_of(const char *name)
{
    const char *suffix = strrchr(name, '.');
    for (size_t i = 0; suffix && i < COUNT_OF(file_types); i++)
        if (strcmp(suffix, file_types[i].suffix) == 0)
            return file_types[i].content_type;
    return NULL;
}

static void add_file(struct document **documents, const char *file_path, const char *web_path)
{
    const char *content_type = content_type_of(web_path);
    if (!content_type)
        return;
    struct text_file file;
    struct failure failure;
    if (!text_file_read(&file, file_path, MAX_FILE_BYTES, &failure)) {
        log_warning("the page lacks a file: %s", failure.text);
        return;
    }
    struct document document = {
        .path = copy_text(strcmp(web_path, "/index.html") == 0 ? "/" : web_path),
        .content_type = content_type,
        .text = copy_text(file.text),
        .size = file.size,
    };
    arrput(*documents, document);
    text_file_free(&file);
}

void add_page_files(struct document **documents, const char *folder)
{
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return;
    for (const FTSENT *entry; (entry = fts_read(walk));)
        if (entry->fts_info == FTS_F)
            add_file(documents, entry->fts_path, entry->fts_path + strlen(folder));
    fts_close(walk);
}
