/* The rules for players' names and chat. */
#pragma once

#include <stdbool.h>

#include <proto/framing.h>

enum {
    MAX_NAME_BYTES = 48,
    MAX_CHAT_BYTES = 512,
    MIN_KEY_BYTES = 16,
    MAX_KEY_BYTES = 64
};

/* With no NUL. */
bool text_is_utf8(struct bytes text);

/* UTF-8 with no control characters. */
bool text_is_printable(struct bytes text);

/* Printable characters that Unicode has assigned, within the length, with something to see and no
 * space at either end. */
bool name_is_valid(struct bytes name);

/* What is left of a name without its case, Unicode form and invisible characters: two names are
 * one when these are equal. The caller frees it. NULL when the name is not UTF-8. */
char *name_fold(struct bytes name);

/* A copy with a NUL at its end, which the caller frees. */
char *text_from_bytes(struct bytes text);

struct bytes bytes_of_text(const char *text);

static inline struct bytes bytes_of_field(ProtobufCBinaryData field)
{
    return (struct bytes){field.data, field.len};
}

/* Borrows the text, for a message that is about to be packed. */
ProtobufCBinaryData field_of_text(const char *text);
