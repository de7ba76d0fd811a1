#include "stage.h"

#include <common/array.h>

#include "random_commands.h"

enum {
    TICKS = 600,
    COMMANDS_PER_TICK = 4
};

static bool is_unchanged(const struct entity_state *a, const struct entity_state *b)
{
    return a->serial == b->serial && a->removed == b->removed && a->hp == b->hp &&
           a->max_hp == b->max_hp && a->look == b->look && a->heading == b->heading &&
           a->speed_m_s == b->speed_m_s && a->has_destination == b->has_destination &&
           vec2_distance(a->position, b->position) == 0 &&
           vec2_distance(a->destination, b->destination) == 0;
}

/* Keeps a copy of the world from the lists of changes alone, as sync does. */
static void follow_changes(struct entity_state **known)
{
    const struct world *world = the_world();
    while (arrlenu(*known) < world_slot_limit(world))
        arrput(*known, (struct entity_state){0});
    for (size_t index = 0; index < SAMPLE_SCENE_COUNT && *known; index++) {
        struct scene_view scene = world_scene(world, index);
        for (size_t i = 0; i < scene.changed.count; i++)
            (*known)[scene.changed.slots[i]] = *world_entity(world, scene.changed.slots[i]);
        for (size_t i = 0; i < scene.entities.count; i++) {
            uint32_t slot = scene.entities.slots[i];
            assert_true(is_unchanged(&(*known)[slot], world_entity(world, slot)));
        }
    }
}

/* The stage checks the invariants, among them that nobody stands in a wall. */
static void play(uint64_t seed, const char *aoi_index, uint64_t hashes[TICKS])
{
    stage_close(NULL);
    stage_open(NULL);
    use_index(aoi_index);
    sample_add_random_walls(seed);
    sample_add_inhabitants();
    struct rng rng = rng_seeded(seed, 2);
    struct entity_state *known = NULL;
    for (int i = 0; i < TICKS; i++) {
        for (int made = 0; made < COMMANDS_PER_TICK; made++)
            queue_random_command(&rng);
        tick(1);
        follow_changes(&known);
        hashes[i] = world_hash(the_world());
    }
    arrfree(known);
    assert_true(counter_value("deaths_total") > 5);
    assert_true(counter_value("path_searches_total") > 50);
}

static void random_play_keeps_the_invariants_and_one_hash_on_every_index(void **state)
{
    (void)state;
    uint64_t expected[TICKS], actual[TICKS];
    for (size_t i = 0; aoi_index_name(i); i++) {
        play(i + 1, "brute", expected);
        play(i + 1, aoi_index_name(i), actual);
        assert_memory_equal(actual, expected, sizeof actual);
    }
}

static uint64_t hash_after_placing_ann(float x)
{
    stage_close(NULL);
    stage_open(NULL);
    join("ann", "plain", x, 10);
    tick(1);
    return world_hash(the_world());
}

static void hash_notices_a_millimetre(void **state)
{
    (void)state;
    assert_int_equal(hash_after_placing_ann(10), hash_after_placing_ann(10));
    assert_int_not_equal(hash_after_placing_ann(10), hash_after_placing_ann(10.001F));
}

static uint64_t hash_after_ann_says(const char *text)
{
    stage_close(NULL);
    stage_open(NULL);
    join("ann", "plain", 10, 10);
    INTEND("ann", SAY, .say = MAKE(SayIntent, say_intent, .text = field_of_text(text)));
    tick(1);
    return world_hash(the_world());
}

static void hash_notices_a_message(void **state)
{
    (void)state;
    assert_int_equal(hash_after_ann_says("yes"), hash_after_ann_says("yes"));
    assert_int_not_equal(hash_after_ann_says("yes"), hash_after_ann_says("no"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(random_play_keeps_the_invariants_and_one_hash_on_every_index),
        stage_test(hash_notices_a_millimetre),
        stage_test(hash_notices_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
