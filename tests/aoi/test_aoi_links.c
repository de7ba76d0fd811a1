/* The link set on its own, fuller than a world would let it get. */
#include <common/random.h>
#include <testing.h>

#include "links.h"

#define BUCKET_COUNT 4
#define SLOT_COUNT 400

static void simd_matches_what_the_plain_loop_does(void **state)
{
    (void)state;
    struct rng rng = rng_seeded(1, 0);
    for (int round = 0; round < 2000; round++) {
        struct aoi_bucket bucket = {.spill_count = rng_below(&rng, 4)};
        for (int i = 0; i < AOI_BUCKET_LINKS; i++)
            bucket.links[i] = rng_below(&rng, 4) << 30 | rng_below(&rng, 4);
        uint32_t mask = (uint32_t)rng_next(&rng), wanted = bucket.links[round % 15] & mask;
        assert_int_equal(aoi_bucket_match(&bucket, mask, wanted),
                         aoi_bucket_match_plainly(&bucket, mask, wanted));
    }
}

static void links_are_found_after_spilling_and_leave_no_trace(void **state)
{
    (void)state;
    struct aoi_bucket buckets[BUCKET_COUNT] = {0}, empty[BUCKET_COUNT] = {0};
    struct aoi_links links = {buckets, BUCKET_COUNT, 0};
    uint32_t levels[SLOT_COUNT] = {0}, most_spilled = 0;
    struct rng rng = rng_seeded(2, 0);
    for (int round = 0; round < 50000; round++) {
        uint32_t slot = 1 + rng_below(&rng, SLOT_COUNT - 1);
        assert_int_equal(aoi_links_levels(&links, slot), levels[slot]);
        if (levels[slot]) {
            aoi_links_erase(&links, aoi_links_twin(&links, slot));
            levels[slot] = 0;
        } else if (links.count < BUCKET_COUNT * AOI_BUCKET_LINKS) {
            levels[slot] = 1 + rng_below(&rng, AOI_LEVELS_MASK);
            aoi_links_insert(&links, slot << AOI_SLOT_SHIFT | levels[slot]);
        }
        if (buckets[0].spill_count > most_spilled)
            most_spilled = buckets[0].spill_count;
    }
    assert_true(most_spilled > 1);

    for (uint32_t slot = 1; slot < SLOT_COUNT; slot++)
        if (levels[slot])
            aoi_links_erase(&links, aoi_links_twin(&links, slot));
    assert_memory_equal(buckets, empty, sizeof buckets);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simd_matches_what_the_plain_loop_does),
        cmocka_unit_test(links_are_found_after_spilling_and_leave_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
