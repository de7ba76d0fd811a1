/* An allocator that counts, checks the sizes that it is told, and can refuse one request. */
#pragma once

#include <aoi/aoi.h>

struct meter {
    size_t request_count, live_bytes;
    size_t request_to_refuse; /* counted from 1; 0 is none */
    bool has_refused;         /* for the test to clear */
};

struct aoi_allocator meter_allocator(struct meter *meter);

/* Asserts that a call failed only for a refusal. True if it failed. */
bool meter_explains(struct meter *meter, enum aoi_status status);
