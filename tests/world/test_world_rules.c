/* Each rule that version 2 corrected (game/rules.h) is a situation here, which says whether it went
 * well. It must under version 2. Under version 1 it must not, or old journals would replay wrong.
 */
#include "stage.h"

#include <stdio.h>

static bool short_path_does_not_wait_behind_long_ones(void)
{
    enum {
        CELLS = 400
    };
    static uint8_t pillars[CELLS][CELLS];
    for (int row = 2; row < CELLS; row += 4)
        for (int column = 2; column < CELLS; column += 4)
            pillars[row][column] = 1;
    sample_scene(PLAIN)->ground.blocked = (uint8_t *)pillars;
    for (int i = 0; i < 400; i++) {
        char name[32];
        snprintf(name, sizeof name, "rat%d", i);
        dummy(name, "plain", 198.25F, 198.25F);
        walk(name, 2.25F, 2.25F);
    }
    join("ann", "plain", 20.25F, 21.25F);
    walk("ann", 22.25F, 21.25F);
    tick(1);
    assert_true(counter_value("entities_awaiting_path") > 0);
    return the("ann")->speed_m_s > 0;
}

static bool path_goes_around_a_portal(void)
{
    join("ann", "plain", 186, 3);
    walk("ann", 198, 3);
    tick(40);
    return the("ann")->scene_index == PLAIN && the("ann")->position.x == 198;
}

static bool faster_monster_lands_a_blow_on_one_who_walks_away(void)
{
    static const struct skill swipe = {"swipe", SKILL_SINGLE, .range_m = 2.5F, .damage = 1,
                                       .windup_ms = 400};
    sample_tables()->skills = &swipe;
    sample_tables()->skill_count = 1;
    sample_tables()->monster_count = 0;
    join("ann", "plain", 16, 100);
    SPAWN("cat", MONSTER, "plain", 10, 100, .aggro_m = 10, .skill = "swipe");
    SET("cat", .has_speed_case = SL__SETTINGS__HAS_SPEED_SPEED_M_S, .speed_m_s = 9);
    walk("ann", 190, 100);
    tick(100);
    assert_true(HEARD("ann", CAST) > 0);
    return the("ann")->hp < 100;
}

static bool monster_gives_up_on_a_sniper_that_it_cannot_reach(void)
{
    sample_add_wall(50, 0, 52, MAZE_SIDE_M);
    join("ann", "maze", 45, 50);
    SPAWN("boar", MONSTER, "maze", 60, 50, .monster_type = "boar");
    cast("ann", SNIPE, "boar");
    tick(5);
    assert_int_equal(the("boar")->hp, 75);
    tick(60);
    return the("boar")->hp == 100;
}

static bool invitation_is_void_once_its_host_is_in_another_guild(void)
{
    join("ann", "plain", 10, 10);
    join("bob", "plain", 20, 10);
    SOCIAL("ann", FOUND, GUILD, "Owls");
    SOCIAL("ann", INVITE, GUILD, "bob");
    SOCIAL("ann", LEAVE, GUILD, "");
    SOCIAL("ann", FOUND, GUILD, "Foxes");
    SOCIAL("bob", ACCEPT, GUILD, "ann");
    return strcmp(log_out("bob")->guild, "Foxes") != 0;
}

static bool last_one_in_a_party_can_join_another(void)
{
    join("ann", "plain", 10, 10);
    join("bob", "plain", 20, 10);
    join("cat", "plain", 30, 10);
    SOCIAL("ann", INVITE, PARTY, "bob");
    SOCIAL("bob", ACCEPT, PARTY, "ann");
    SOCIAL("bob", LEAVE, PARTY, "");
    SOCIAL("cat", INVITE, PARTY, "ann");
    SOCIAL("ann", ACCEPT, PARTY, "cat");
    tick(1);
    return HEARD("cat", REFUSAL) + HEARD("ann", REFUSAL) == 0;
}

/* It shuts off the maze's first 30 m, a third of what a camp or a wide spawn covers. */
static void seal_a_strip(void)
{
    sample_add_wall(30, 0, 31, MAZE_SIDE_M);
}

static bool nobody_is_in_the_strip(size_t population)
{
    tick(1);
    struct slot_list entities = world_scene(the_world(), MAZE).entities;
    assert_int_equal(entities.count, population);
    for (size_t i = 0; i < entities.count; i++)
        if (world_entity(the_world(), entities.slots[i])->position.x < 30)
            return false;
    return true;
}

static bool camp_keeps_off_sealed_ground(void)
{
    seal_a_strip();
    sample_add_inhabitants();
    sample_scene(MAZE)->npc_count = 0;
    return nobody_is_in_the_strip(40);
}

static bool spawn_keeps_off_sealed_ground(void)
{
    static const struct area everywhere = {{0, 0}, {MAZE_SIDE_M, MAZE_SIDE_M}};
    seal_a_strip();
    sample_scene(MAZE)->spawns = &everywhere;
    for (int i = 0; i < 40; i++) {
        char name[32];
        snprintf(name, sizeof name, "bot%d", i);
        COMMAND(0, JOIN, .join = RECORD(name, .scene = "maze", .hp = 100));
    }
    return nobody_is_in_the_strip(40);
}

static bool login_keeps_off_sealed_ground(void)
{
    seal_a_strip();
    join("ann", "maze", 10, 10);
    return nobody_is_in_the_strip(1);
}

struct situation {
    bool (*goes_well)(void);
};

static bool play(const struct situation *situation, uint32_t rules_version)
{
    stage_open(NULL);
    use_rules(rules_version);
    bool went_well = situation->goes_well();
    stage_close(NULL);
    return went_well;
}

static void compare_versions(void **state)
{
    assert_false(play(*state, 1));
    assert_true(play(*state, 2));
}

#define rule_test(situation_function)                                                              \
    {                                                                                              \
        .name = #situation_function, .test_func = compare_versions,                                \
        .initial_state = &(struct situation){situation_function},                                  \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        rule_test(short_path_does_not_wait_behind_long_ones),
        rule_test(path_goes_around_a_portal),
        rule_test(faster_monster_lands_a_blow_on_one_who_walks_away),
        rule_test(monster_gives_up_on_a_sniper_that_it_cannot_reach),
        rule_test(invitation_is_void_once_its_host_is_in_another_guild),
        rule_test(last_one_in_a_party_can_join_another),
        rule_test(camp_keeps_off_sealed_ground),
        rule_test(spawn_keeps_off_sealed_ground),
        rule_test(login_keeps_off_sealed_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
