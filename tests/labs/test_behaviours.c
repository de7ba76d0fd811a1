/* Each behaviour, in a toy world that obeys its intents and keeps a record of them. */
#include <bots/behaviour.h>
#include <common/memory.h>
#include <proto/heading.h>
#include <testing.h>

enum {
    SELF,
    PLAYER,
    MONSTER,
    SKILL_COUNT = 3
};

struct toy {
    struct mind mind;
    struct senses senses;
    Sl__Welcome welcome;
    struct sighting entities[3];
    bool is_walled_in;

    struct vec2 way;
    float left_m, heading_deg;
    uint32_t intents, walks, chats, rests, casts[SKILL_COUNT], casts_at[4];
    float longest_walk_m, sharpest_turn_deg;
};

static struct sighting entity_at(void *context, size_t position)
{
    return ((struct toy *)context)->entities[position];
}

static bool find(void *context, uint32_t id, struct sighting *found)
{
    *found = entity_at(context, id - 1);
    return true;
}

static bool is_within(const struct toy *toy, struct vec2 at, float inset_m)
{
    struct vec2 size = toy->senses.scene_size_m;
    return at.x >= inset_m && at.y >= inset_m && at.x <= size.x - inset_m &&
           at.y <= size.y - inset_m;
}

static void walk_to(struct toy *toy, struct vec2 goal)
{
    assert_true(is_within(toy, goal, 0));
    struct vec2 offset = vec2_subtract(goal, toy->entities[SELF].position);
    toy->left_m = vec2_length(offset);
    toy->way = vec2_scale(offset, 1 / toy->left_m);
    toy->longest_walk_m = fmaxf(toy->longest_walk_m, toy->left_m);
    toy->walks++;
}

static void walk_toward(struct toy *toy, float heading_deg)
{
    float turn_deg = fabsf(remainderf(heading_deg - toy->heading_deg, 360));
    if (toy->walks++ && is_within(toy, toy->entities[SELF].position, 1))
        toy->sharpest_turn_deg = fmaxf(toy->sharpest_turn_deg, turn_deg);
    toy->heading_deg = heading_deg;
    toy->way = heading_direction(heading_from_degrees(heading_deg));
    toy->left_m = INFINITY;
}

static void obey(void *context, const Sl__Intent *intent)
{
    struct toy *toy = context;
    toy->intents++;
    toy->chats += intent->action_case == SL__INTENT__ACTION_SAY;
    if (intent->action_case == SL__INTENT__ACTION_WALK_TO)
        walk_to(toy, (struct vec2){intent->walk_to->x, intent->walk_to->y});
    if (intent->action_case == SL__INTENT__ACTION_WALK_DEG)
        walk_toward(toy, intent->walk_deg);
    if (intent->action_case == SL__INTENT__ACTION_CAST) {
        toy->casts[intent->cast->skill_id]++;
        toy->casts_at[intent->cast->target_id]++;
    }
}

/* A bot in a corner of a 100 m scene, at 10 Hz. It sees nobody until `entity_count` is raised. */
static void set_up(struct toy *toy, uint32_t number)
{
    static Sl__SkillInfo jab = {.range_m = 3, .damage = 5}, mend = {.range_m = 9, .heal = 5};
    static Sl__SkillInfo nova = {
        .shape = SL__SKILL_INFO__SHAPE__CIRCLE, .radius_m = 5, .damage = 9, .cooldown_ms = 20000};
    static Sl__SkillInfo *skills[SKILL_COUNT] = {&jab, &nova, &mend};
    *toy = (struct toy){.mind = mind_create(1, number),
                        .welcome = {.tick_hz = 10, .skills = skills, .n_skills = SKILL_COUNT},
                        .entities = {{1, SL__ENTITY_KIND__KIND_PLAYER, {5, 5}, true},
                                     {2, SL__ENTITY_KIND__KIND_PLAYER, {50, 52}, true},
                                     {3, SL__ENTITY_KIND__KIND_MONSTER, {20, 20}, true}}};
    toy->senses = (struct senses){.scene_size_m = {100, 100},
                                  .welcome = &toy->welcome,
                                  .entity_count = 1,
                                  .context = toy,
                                  .entity_at = entity_at,
                                  .find = find,
                                  .send = obey};
}

static void play(struct toy *toy, const char *behaviour, uint32_t seconds)
{
    struct vec2 *position = &toy->entities[SELF].position;
    for (uint32_t tick = 0; tick < seconds * toy->welcome.tick_hz; tick++) {
        toy->senses.self = toy->entities[SELF];
        mind_think(&toy->mind, behaviour_from_option(behaviour), &toy->senses);
        float step_m = toy->is_walled_in ? 0 : fminf(toy->left_m, 5 / (float)toy->welcome.tick_hz);
        *position = vec2_add(*position, vec2_scale(toy->way, step_m));
        toy->left_m -= step_m;
        toy->rests += step_m == 0;
        assert_true(is_within(toy, *position, -0.01F));
    }
}

static void waypoint_walks_within_50_m_on_the_map_without_a_pause(void **state)
{
    (void)state;
    struct toy toy;
    set_up(&toy, 1);
    play(&toy, "waypoint", 1000);
    assert_near(toy.longest_walk_m, 49, 1);
    assert_int_equal(toy.rests, 0);
    assert_in_range(toy.walks, 130, 200); /* a leg is a little under 33 m, at 5 m/s */
}

static void waypoint_gives_up_on_a_point_that_it_cannot_reach(void **state)
{
    (void)state;
    struct toy toy;
    set_up(&toy, 1);
    toy.is_walled_in = true;
    play(&toy, "waypoint", 10);
    assert_in_range(toy.walks, 10, 20);
}

static void steer_turns_every_tick_by_up_to_20_degrees_and_bounces(void **state)
{
    (void)state;
    struct toy toy;
    set_up(&toy, 1);
    play(&toy, "steer", 1000);
    assert_int_equal(toy.walks, 10000);
    assert_near(toy.sharpest_turn_deg, 20, 0.1);
}

static void steer_keeps_under_the_message_limit_at_any_tick_rate(void **state)
{
    (void)state;
    for (uint32_t tick_hz = 1; tick_hz <= 120; tick_hz++) {
        struct toy toy;
        set_up(&toy, 1);
        toy.welcome.tick_hz = tick_hz;
        play(&toy, "steer", 10);
        assert_in_range(toy.intents, 10, 300);
    }
}

static void crowd_ends_up_in_the_middle_and_idle_does_nothing(void **state)
{
    (void)state;
    struct toy toy;
    set_up(&toy, 1);
    play(&toy, "idle", 60);
    assert_int_equal(toy.intents, 0);
    play(&toy, "crowd", 60);
    assert_true(vec2_distance(toy.entities[SELF].position, (struct vec2){50, 50}) <= 15);
    assert_int_equal(toy.rests, 600);
}

static void fight_closes_on_a_monster_and_uses_every_skill_within_its_cooldown(void **state)
{
    (void)state;
    struct toy toy;
    set_up(&toy, 1);
    toy.senses.entity_count = 3;
    toy.entities[PLAYER].position = (struct vec2){6, 6};
    play(&toy, "fight", 60);
    assert_true(vec2_distance(toy.entities[SELF].position, toy.entities[MONSTER].position) < 2);
    assert_true(toy.casts[0] > 10);
    assert_in_range(toy.casts[1], 2, 3);
    assert_int_equal(toy.casts_at[toy.entities[MONSTER].id], toy.casts[0]);
    assert_int_equal(toy.casts_at[toy.entities[SELF].id], toy.casts[2]);
    assert_int_equal(toy.casts_at[toy.entities[PLAYER].id], 0);
}

static void fight_roams_when_all_nearby_are_dead(void **state)
{
    (void)state;
    struct toy toy;
    set_up(&toy, 1);
    toy.senses.entity_count = 3;
    toy.entities[PLAYER].can_fight = toy.entities[MONSTER].can_fight = false;
    play(&toy, "fight", 60);
    assert_int_equal(toy.intents, toy.walks);
    assert_int_equal(toy.rests, 0);
}

static void brawl_strikes_a_player_in_the_crowd(void **state)
{
    (void)state;
    struct toy toy;
    set_up(&toy, 1);
    toy.senses.entity_count = 2;
    play(&toy, "brawl", 600);
    assert_true(toy.casts_at[toy.entities[PLAYER].id] > 0);
}

static void mixed_has_one_fighter_in_five_and_all_speak_every_30_s(void **state)
{
    (void)state;
    uint32_t fighters = 0;
    for (uint32_t number = 0; number < 20; number++) {
        struct toy toy;
        set_up(&toy, number);
        toy.senses.entity_count = 3;
        play(&toy, "mixed", 90);
        fighters += toy.casts[0] > 0;
        assert_int_equal(toy.chats, 3);
    }
    assert_int_equal(fighters, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waypoint_walks_within_50_m_on_the_map_without_a_pause),
        cmocka_unit_test(waypoint_gives_up_on_a_point_that_it_cannot_reach),
        cmocka_unit_test(steer_turns_every_tick_by_up_to_20_degrees_and_bounces),
        cmocka_unit_test(steer_keeps_under_the_message_limit_at_any_tick_rate),
        cmocka_unit_test(crowd_ends_up_in_the_middle_and_idle_does_nothing),
        cmocka_unit_test(fight_closes_on_a_monster_and_uses_every_skill_within_its_cooldown),
        cmocka_unit_test(fight_roams_when_all_nearby_are_dead),
        cmocka_unit_test(brawl_strikes_a_player_in_the_crowd),
        cmocka_unit_test(mixed_has_one_fighter_in_five_and_all_speak_every_30_s),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
