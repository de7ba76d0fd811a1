/* Any stream of requests, as one connection would carry them. */
#include <common/array.h>

#include "requests.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct client client;
    client_init(&client, 8 << 20);
    struct bytes stream = {data, size}, body;
    uint8_t *replies = NULL;
    while (frame_take(&stream, MAX_REQUEST_BYTES, &body) == FRAME_READY &&
           serve_request(&client, body, &replies))
        arrclear(replies);
    arrfree(replies);
    client_release(&client);
    return 0;
}
