/* Writes protobuf messages, each after its length, to the bytes that wait to be sent. */
#pragma once

#include "state.h"

enum {
    MAX_MESSAGE_DEPTH = 5,
};

/* The fields of ClientMessage. */
enum message_body {
    BODY_LOGIN = 1,
    BODY_INTENT,
    BODY_PING,
    BODY_WATCH,
};

struct writer {
    struct sl_client *client;
    size_t starts[MAX_MESSAGE_DEPTH]; /* of the messages that are open, in the output */
    size_t depth;
    bool failed;
};

struct writer sli_begin(struct sl_client *client, enum message_body body);

/* Closes all that is open. If anything failed, or the limits are passed, takes it all back. */
bool sli_finish(struct writer *writer);

void sli_open(struct writer *writer, uint32_t number);
void sli_close(struct writer *writer);

/* Each writes even a zero, which a field of a `oneof` needs. A float must be finite. */
void sli_put_varint(struct writer *writer, uint32_t number, uint64_t value);
void sli_put_float(struct writer *writer, uint32_t number, float value);
void sli_put_double(struct writer *writer, uint32_t number, double value);
void sli_put_bytes(struct writer *writer, uint32_t number, struct sl_bytes bytes);

/* Writes nothing for NULL. */
void sli_put_text(struct writer *writer, uint32_t number, const char *text);
