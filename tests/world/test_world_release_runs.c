/* Version 1 journals must replay to the run that the first release played, though their own hashes
 * covered its insides. So release_runs/ holds, for each tick, the CRC-32 of what observation.c
 * printed when it was built against that release. */
#include <testing.h>

#include <zlib.h>

#include <playback/playback.h>

#include "invariants.h"
#include "observation.h"

#define JOURNALS SOURCE_DIR "/tests/server/journals/"
#define RUNS SOURCE_DIR "/tests/world/release_runs/"

static void assert_observes(const struct world *world, FILE *digests)
{
    char *text, expected[16];
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    print_observation(world, stream);
    fclose(stream);
    assert_non_null(fgets(expected, sizeof expected, digests));
    if (crc32_z(0, (const Bytef *)text, size) != strtoul(expected, NULL, 16))
        fail_msg("the release did not play this:\n%s", text);
    free(text);
}

static void assert_replays(const char *journal, const char *data_folder, const char *digests_path)
{
    struct playback playback;
    struct failure failure;
    assert_true(playback_open(&playback, journal, data_folder, NULL, &failure));
    struct world *world = world_create(&playback.world_options, &failure);
    FILE *digests = fopen(digests_path, "r");
    assert_non_null(world);
    assert_non_null(digests);

    for (struct journal_tick tick; journal_read(playback.journal, &tick) == JOURNAL_TICK;) {
        run_tick(world, tick.commands);
        assert_observes(world, digests);
    }
    assert_int_equal(fgetc(digests), EOF);
    fclose(digests);
    world_destroy(world);
    playback_close(&playback);
}

static void random_play_among_walls_and_portals_is_the_releases(void **state)
{
    (void)state;
    assert_replays(JOURNALS "rules-1.journal", JOURNALS "world", RUNS "rules-1.txt");
}

static void random_play_on_the_releases_demo_world_is_the_releases(void **state)
{
    (void)state;
    assert_replays(JOURNALS "demo-1.journal", SOURCE_DIR "/server/playback/demo-1",
                   RUNS "demo-1.txt");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_play_among_walls_and_portals_is_the_releases),
        cmocka_unit_test(random_play_on_the_releases_demo_world_is_the_releases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
