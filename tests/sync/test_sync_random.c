/* Random commands, stalls, reconnects and overloads, with every mirror held to the truth. */
#include <stage.h>

#include <common/array.h>
#include <random_commands.h>

#include "rich_content.h"
#include "viewers.h"

enum {
    TICKS = 400,
    CALM_TICKS = 300,
    PLAYER_COUNT = 12,
    COMMANDS_PER_TICK = 3,
};

static uint64_t seed_count = 1;

static bool one_in(struct rng *rng, uint32_t times)
{
    return rng_below(rng, times) == 0;
}

/* What the world's own random commands leave out. */
static void queue_command_for_sync(struct rng *rng)
{
    static char *const names[] = {"ann", "bob", "cat", "rat"};
    char *name = names[rng_below(rng, COUNT_OF(names))];
    float radii_m[] = {rng_between(rng, 2, 12), 15, 25};
    uint32_t level = rng_below(rng, 3) + 1;
    if (one_in(rng, 4))
        SET(name, .view = MAKE(Settings__View, settings__view, .n_radii_m = level,
                               .radii_m = radii_m, .margin_m = 1));
    else if (one_in(rng, 2))
        ORDER(name, CALL,
              .call = MAKE(CallOrder, call_order, .name = name, .include_caller = level == 2,
                           .level = level));
    else if (one_in(rng, 10))
        teleport(name, "plain", 192, 2); /* into a portal */
    else
        INTEND(name, FACE_DEG, .face_deg = radii_m[0] * 30);
}

/* Gives each player who is in the world a client, and now and then a new one. */
static void connect_players(struct viewers *viewers, struct rng *rng)
{
    for (uint32_t id = 1; id <= PLAYER_COUNT; id++) {
        struct viewer *viewer = viewers_find(viewers, id);
        const struct entity_state *player = world_find_player(the_world(), id);
        if (viewer && (!player || player->id != viewer->entity_id || one_in(rng, 150))) {
            viewers_remove(viewers, viewer);
            viewer = NULL;
        }
        if (player && !viewer)
            viewers_add(viewers, id)->entity_id = player->id;
    }
}

static void wander_as_spectator(struct viewers *viewers, struct rng *rng)
{
    struct viewer *spectator = viewers_find(viewers, 0);
    if (!spectator) {
        if (one_in(rng, 20))
            viewers_add(viewers, 0)->plan_index = MAZE;
        return;
    }
    const struct entity_state *focus =
        world_find_player(the_world(), 1 + rng_below(rng, PLAYER_COUNT));
    if (one_in(rng, 80)) {
        viewers_remove(viewers, spectator);
    } else if (one_in(rng, 15)) {
        spectator->plan_index =
            focus ? world_scene(the_world(), focus->scene_index).plan_index : MAZE;
        spectator->focus_id = focus ? focus->id : 0;
    }
}

static void disturb(struct viewers *viewers, struct rng *rng)
{
    for (size_t i = 0; i < arrlenu(viewers->all); i++) {
        struct viewer *viewer = viewers->all[i];
        viewer->blocked ^= one_in(rng, viewer->blocked ? 10 : 40);
    }
    viewers->overloaded ^= one_in(rng, viewers->overloaded ? 5 : 60);
}

/* Once nothing new happens, every client must catch up. */
static void converge(struct viewers *viewers)
{
    viewers->overloaded = false;
    for (size_t i = 0; i < arrlenu(viewers->all); i++)
        viewers->all[i]->blocked = false;
    for (int i = 0; i < CALM_TICKS; i++) {
        tick(1);
        viewers_serve(viewers);
        if (viewers_counter(viewers, "sync_clients_behind", NULL) > 0)
            continue;
        for (size_t at = 0; at < arrlenu(viewers->all); at++) {
            check_mirror_is_true(viewers->all[at]);
            check_no_message_is_owed(viewers->all[at]);
        }
        return;
    }
    fail_msg("still behind after %d calm ticks", CALM_TICKS);
}

/* Returns how many records had to wait for the budget. */
static double play(const char *mode, uint32_t budget_bytes_s, uint64_t seed, bool is_rich)
{
    stage_close(NULL);
    stage_open(NULL);
    const struct content *sample = sample_content();
    if (!is_rich || !budget_bytes_s) /* a maze's walls are more than such a budget */
        sample_add_random_walls(seed);
    sample_add_inhabitants();
    use_content(is_rich ? rich_content(sample) : sample);
    struct viewers *viewers = viewers_create(the_world(), usual_options(mode, budget_bytes_s));
    viewers->features = is_rich ? SL__FEATURE__FEATURE_SKILLS | SL__FEATURE__FEATURE_PREDICTION : 0;
    struct rng rng = rng_seeded(seed, 3);
    for (int i = 0; i < TICKS; i++) {
        for (int made = 0; made < COMMANDS_PER_TICK; made++)
            queue_random_command(&rng);
        queue_command_for_sync(&rng);
        for (int made = 0; is_rich && made < COMMANDS_PER_TICK; made++)
            queue_rich_command(&rng);
        tick(1);
        forget_messages();
        connect_players(viewers, &rng);
        wander_as_spectator(viewers, &rng);
        disturb(viewers, &rng);
        viewers_serve(viewers);
    }
    if (budget_bytes_s == 0 || budget_bytes_s >= 1500)
        converge(viewers);
    assert_near(viewers_counter(viewers, "sync_bytes_total", NULL), viewers->received_bytes, 0);
    assert_int_equal(viewers_counter(viewers, "sync_status_bytes_total", NULL) > 0, is_rich);
    assert_int_equal(viewers_counter(viewers, "sync_bytes_total", "properties") > 0, is_rich);
    double deferred = viewers_counter(viewers, "sync_deferred_corrections_total", NULL);
    viewers_destroy(viewers);
    return deferred;
}

static void mirrors_stay_true_in_every_mode(void **state)
{
    (void)state;
    for (size_t mode = 0; sync_mode_name(mode); mode++)
        for (uint64_t seed = 0; seed < seed_count; seed++)
            assert_near(play(sync_mode_name(mode), 0, seed * 10 + mode, false), 0, 0);
}

static void mirrors_stay_sound_and_within_tight_budgets(void **state)
{
    (void)state;
    static const char *const modes[] = {"delta", "levels", "predict", "batched"};
    for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
        for (uint64_t seed = 0; seed < seed_count; seed++) {
            assert_true(play(modes[mode], 600, seed * 10 + mode, false) > 0);
            play(modes[mode], 4000, seed * 10 + mode + 5, false);
        }
    }
}

static void mirrors_hold_exactly_the_values_that_they_may_know(void **state)
{
    (void)state;
    uint64_t tight_delta_runs = 0;
    for (uint64_t seed = 0; seed < seed_count; seed++) {
        for (size_t mode = 0; sync_mode_name(mode); mode++)
            play(sync_mode_name(mode), 0, seed * 10 + mode, true);
        assert_true(play("predict", 1500, seed * 10 + 6, true) > 0);
        assert_true(play("batched", 1500, seed * 10 + 7, true) > 0);
        tight_delta_runs += play("delta", 2000, seed * 10 + 8, true) > 0;
    }
    /* A quiet seed can fit that budget. */
    assert_true(2 * tight_delta_runs > seed_count);
}

/* Takes the number of seeds. */
int main(int argc, char **argv)
{
    if (argc > 1)
        seed_count = strtoull(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        stage_test(mirrors_stay_true_in_every_mode),
        stage_test(mirrors_stay_sound_and_within_tight_budgets),
        stage_test(mirrors_hold_exactly_the_values_that_they_may_know),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
