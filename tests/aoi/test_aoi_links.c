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
        struct aoi_bucket bucket = {.spill_count = rng_below(&rng, 3)};
        for (int i = 0; i < AOI_BUCKET_LINKS; i++)
            bucket.links[i] = rng_below(&rng, 3) << 30 | rng_below(&rng, 40);
        const uint32_t masks[] = {UINT32_MAX, ~AOI_LEVELS_MASK, AOI_INTEREST_MASK};
        uint32_t mask = masks[rng_below(&rng, 3)];
        uint32_t wanted = bucket.links[round % AOI_BUCKET_LINKS] & mask;
        assert_int_equal(aoi_bucket_find(&bucket, mask, wanted),
                         aoi_bucket_find_plainly(&bucket, mask, wanted));
    }
}

static void set_levels(struct aoi_links *links, uint32_t slot, uint32_t levels)
{
    struct aoi_link_spot spot = aoi_links_find(links, slot);
    uint32_t link = slot << AOI_SLOT_SHIFT;
    aoi_links_replace(links, spot.home, spot.lanes, spot.levels ? link | spot.levels : 0,
                      levels ? link | levels : 0);
}

static void links_are_found_after_spilling_and_leave_no_trace(void **state)
{
    (void)state;
    struct aoi_bucket buckets[BUCKET_COUNT] = {0}, empty[BUCKET_COUNT] = {0};
    struct aoi_links links = {.buckets = buckets, .bucket_count = BUCKET_COUNT};
    uint32_t room = BUCKET_COUNT * AOI_BUCKET_LINKS;
    uint32_t levels[SLOT_COUNT] = {0}, most_spilled = 0;
    struct rng rng = rng_seeded(2, 0);
    for (int round = 0; round < 50000; round++) {
        uint32_t slot = 1 + rng_below(&rng, SLOT_COUNT - 1);
        assert_int_equal(aoi_links_levels(&links, slot), levels[slot]);
        uint32_t fresh = rng_below(&rng, 2) ? 0 : 1 + rng_below(&rng, AOI_LEVELS_MASK);
        if (levels[slot] || (fresh && room > 0)) {
            set_levels(&links, slot, fresh);
            room += (uint32_t)(levels[slot] != 0) - (fresh != 0);
            levels[slot] = fresh;
        }
        if (buckets[0].spill_count > most_spilled)
            most_spilled = buckets[0].spill_count;
    }
    assert_true(most_spilled > 1);

    for (uint32_t slot = 1; slot < SLOT_COUNT; slot++)
        if (levels[slot])
            set_levels(&links, slot, 0);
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
