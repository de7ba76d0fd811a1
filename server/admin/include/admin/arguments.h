/* The JSON body of an admin request, checked. */
#pragma once

#include <stdint.h>

#include <common/bytes.h>
#include <common/failure.h>
#include <proto/text.h>

enum {
    MAX_REASON_BYTES = 256,
    MAX_ADMIN_BODY_BYTES = 16 << 10
};

/* The keys that a route takes, as bits. It needs a name or a text if it takes one. */
enum argument_key {
    ARGUMENT_NAME = 1,
    ARGUMENT_TEXT = 2,
    ARGUMENT_REASON = 4,
    ARGUMENT_DURATION = 8,
};

/* What was not given is empty, or 0. */
struct arguments {
    char name[MAX_NAME_BYTES + 1];
    char text[MAX_CHAT_BYTES + 1];
    char reason[MAX_REASON_BYTES + 1];
    int64_t duration_s;
};

/* Refuses any other key, since a misspelt duration would otherwise mean a ban for ever. */
bool arguments_parse(struct arguments *arguments, struct bytes body, unsigned keys,
                     struct failure *failure);
