#include <proto/text.h>

#include <stdlib.h>
#include <string.h>

#include <utf8proc.h>

#include <common/memory.h>

bool text_is_utf8(struct bytes text)
{
    return text.size == 0 ||
           (!memchr(text.data, 0, text.size) &&
            utf8proc_decompose(text.data, (utf8proc_ssize_t)text.size, NULL, 0, 0) >= 0);
}

static bool is_printable(struct bytes text, bool allow_unassigned)
{
    for (size_t at = 0; at < text.size;) {
        utf8proc_int32_t character;
        utf8proc_ssize_t size =
            utf8proc_iterate(text.data + at, (utf8proc_ssize_t)(text.size - at), &character);
        if (size <= 0)
            return false;
        utf8proc_category_t category = utf8proc_category(character);
        if (category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
            category == UTF8PROC_CATEGORY_ZP ||
            (category == UTF8PROC_CATEGORY_CN && !allow_unassigned))
            return false;
        at += (size_t)size;
    }
    return true;
}

bool text_is_printable(struct bytes text)
{
    return is_printable(text, true);
}

/* Unicode keeps the folding of assigned characters only. A name with any other could fold
 * differently after an upgrade, and would then no longer find its account. */
bool name_is_valid(struct bytes name)
{
    if (name.size > MAX_NAME_BYTES || !is_printable(name, false))
        return false;
    char *folded = name_fold(name);
    bool valid = folded && *folded && *folded != ' ' && folded[strlen(folded) - 1] != ' ';
    free(folded);
    return valid;
}

char *name_fold(struct bytes name)
{
    char *text = text_from_bytes(name);
    char *folded = (char *)utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)text);
    free(text);
    return folded;
}

char *text_from_bytes(struct bytes text)
{
    char *copy = allocate_zeroed(text.size + 1, 1);
    return text.size ? memcpy(copy, text.data, text.size) : copy;
}

struct bytes bytes_of_text(const char *text)
{
    return (struct bytes){(const uint8_t *)text, strlen(text)};
}

ProtobufCBinaryData field_of_text(const char *text)
{
    return (ProtobufCBinaryData){strlen(text), (uint8_t *)text};
}
