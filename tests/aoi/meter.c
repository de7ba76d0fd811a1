#include "meter.h"

#include <stdlib.h>

#include <common/memory.h>
#include <testing.h>

#define GARBAGE 0xA5

union header {
    size_t bytes;
    max_align_t alignment;
};

static void *resize(void *context, void *memory, size_t old_bytes, size_t new_bytes)
{
    struct meter *meter = context;
    union header *header = memory ? (union header *)memory - 1 : NULL;
    assert_int_equal(old_bytes, header ? header->bytes : 0);
    if (new_bytes > 0 && ++meter->request_count == meter->request_to_refuse) {
        meter->has_refused = true;
        return NULL;
    }

    meter->live_bytes += new_bytes - old_bytes;
    if (new_bytes == 0) {
        free(header);
        return NULL;
    }
    header = reallocate(header, sizeof *header + new_bytes);
    header->bytes = new_bytes;
    if (new_bytes > old_bytes)
        memset((char *)(header + 1) + old_bytes, GARBAGE, new_bytes - old_bytes);
    return header + 1;
}

struct aoi_allocator meter_allocator(struct meter *meter)
{
    return (struct aoi_allocator){resize, meter};
}

bool meter_explains(struct meter *meter, enum aoi_status status)
{
    bool has_refused = meter->has_refused;
    meter->has_refused = false;
    /* Memory that is only wanted for a tidier layout can be done without. */
    if (status != AOI_OK)
        assert_int_equal(status, has_refused ? AOI_NO_MEMORY : AOI_OK);
    return status != AOI_OK;
}
