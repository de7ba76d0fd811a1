#include "rows.h"

#include <common/spelling.h>
#include <proto/text.h>

const void *find_row(const void *rows, size_t count, size_t row_bytes, const char *name)
{
    if (!*name || !text_is_printable(bytes_of_text(name)))
        return NULL;
    for (size_t i = 0; i < count; i++) {
        const void *row = (const char *)rows + i * row_bytes;
        if (spelling_is_same(*(const char *const *)row, name))
            return row;
    }
    return NULL;
}
