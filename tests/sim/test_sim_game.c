/* A whole game on the engine alone, to be read as an example.
 *
 * Pickers walk about an orchard. One who comes within a metre of an apple takes it and scores, and
 * those nearby hear of that. The apple grows back in two seconds. Picking costs stamina, which
 * comes back by itself. Any number of orchards can be open at once. */
#include <testing.h>

#include <common/memory.h>
#include <nav/nav_map.h>
#include <proto/game.pb-c.h>
#include <sim/sim.h>

/* ---- The game's data ---- */

enum kind {
    PICKER = SL__ENTITY_KIND__KIND_PLAYER,
    APPLE = SL__ENTITY_KIND__KIND_NPC,
};

/* Queries select by these bits. */
enum category {
    PICKERS = 1,
    APPLES = 2,
};

enum {
    TICK_HZ = 10,
    SIDE_M = 40,
    REGROW_MS = 2000,
    STAMINA_COST = 6,
};

/* The engine stores, limits and regenerates these, and marks them for whoever may know them. */
enum {
    SCORE,
    STAMINA
};
static const struct property properties[] = {
    [SCORE] = {"score", PROPERTY_INT, .audience = AUDIENCE_FAR, .is_saved = true},
    [STAMINA] = {"stamina", PROPERTY_INT, .default_value.integer = 10, .has_max = true, .max = 10,
                 .regen_per_s = 2, .audience = AUDIENCE_OWNER},
};

/* What only the game knows of an entity is its component. A picker needs none. */
struct apple {
    struct timer regrow;
};

static struct apple *apple_of(struct entity *entity)
{
    return (struct apple *)(void *)entity->component;
}

struct game {
    struct sim *sim;
    uint8_t walls[SIDE_M][SIDE_M]; /* by row, a metre each */
    struct ground ground;
    struct nav_map *nav;
    struct scene_template template; /* which every orchard shares */
    uint32_t last_player_id;
};

/* ---- Its rules ---- */

static void pick(struct entity *picker, struct entity *apple)
{
    property_set_number(picker, SCORE, property_get_number(picker, SCORE) + 1);
    property_set_number(picker, STAMINA, property_get_number(picker, STAMINA) - STAMINA_COST);

    /* Out of its scene it keeps its id, its component and its timers. */
    entity_leave_scene(apple);
    timer_start(&apple_of(apple)->regrow, apple, 0, AFTER_MOVING,
                tick_after_ms(sim_of(apple), REGROW_MS));

    Sl__Call call = SL__CALL__INIT;
    call.caller_id = picker->state.id;
    call.name = "picked";
    Sl__Message message = SL__MESSAGE__INIT;
    message.body_case = SL__MESSAGE__BODY_CALL;
    message.call = &call;
    call_all(picker, DETAIL_NEAR, (struct message){.body = &message.base, .topic = TOPIC_CHAT});
}

/* The engine calls these three, through its hooks. */

static void picker_moved(struct entity *picker, struct vec2 from)
{
    (void)from;
    struct entity_list near =
        scene_find_in_circle(picker->scene, picker->state.position, 1, APPLES);
    if (near.count > 0 && property_get_number(picker, STAMINA) >= STAMINA_COST)
        pick(picker, near.items[0]);
}

static void grow_back(struct timer *timer)
{
    entity_enter_scene(timer->entity, timer->entity->state.position);
}

static void destroying(struct entity *entity)
{
    if (entity->state.kind == APPLE)
        timer_stop(&apple_of(entity)->regrow);
}

/* ---- Setting it up ---- */

static struct entity *add_apple(struct scene *orchard, struct vec2 position)
{
    struct entity *apple = entity_create(orchard, APPLE, "apple", sizeof(struct apple));
    apple->categories = APPLES;
    entity_enter_scene(apple, position);
    return apple;
}

static struct entity *add_picker(struct scene *orchard, const char *name, struct vec2 position)
{
    struct game *game = orchard->sim->options.game;
    struct entity *picker = entity_create(orchard, PICKER, name, 0);
    picker->state.player_id = ++game->last_player_id;
    picker->categories = PICKERS;
    picker->wants_moved = true;
    movement_set_speed(picker, 5);
    entity_enter_scene(picker, position);
    entity_set_view(picker, (struct view_radii){.radii_m = {15}, .level_count = 1});
    return picker;
}

static struct scene *open_orchard(struct game *game)
{
    struct failure failure;
    struct scene *orchard =
        scene_open(game->sim, &game->template, 0, rng_seeded(1, 0), 0, &failure);
    assert_non_null(orchard);
    return orchard;
}

/* A hedge runs from (20, 0) to (20, 30). */
static int start_game(void **state)
{
    struct game *game = allocate_zeroed(1, sizeof *game);
    for (int row = 0; row < 30; row++)
        game->walls[row][20] = 1;
    game->ground = (struct ground){SIDE_M, SIDE_M, 1, SIDE_M, SIDE_M, (uint8_t *)game->walls};
    game->nav = nav_map_create(&game->ground, NULL, 0);
    game->template = (struct scene_template){.ground = &game->ground, .nav = game->nav};
    game->sim = sim_create(&(struct sim_options){
        .tick_hz = TICK_HZ,
        .properties = properties,
        .property_count = COUNT_OF(properties),
        .allows_hiding = true,
        .hooks = {.moved = picker_moved, .timer_due = grow_back, .destroying = destroying},
        .game = game,
    });
    sim_begin_tick(game->sim);
    *state = game;
    return 0;
}

static int end_game(void **state)
{
    struct game *game = *state;
    sim_destroy(game->sim);
    nav_map_destroy(game->nav);
    free(game);
    return 0;
}

/* ---- Its loop ----
 * A server begins a tick, applies what its clients sent, finishes the tick, and then sends what
 * changed. Here the tests take the place of the clients. */

static void finish_tick(struct game *game)
{
    sim_advance(game->sim);
    sim_end_tick(game->sim);
}

static void run(struct game *game, int ticks)
{
    for (int i = 0; i < ticks; i++) {
        finish_tick(game);
        sim_begin_tick(game->sim);
    }
}

/* ---- Playing it ---- */

static void picker_walks_around_the_hedge_to_an_apple(void **state)
{
    struct scene *orchard = open_orchard(*state);
    struct entity *apple = add_apple(orchard, (struct vec2){30, 10});
    struct entity *ann = add_picker(orchard, "ann", (struct vec2){10, 10});
    movement_walk_to(ann, apple->state.position);
    run(*state, 60); /* straight there would take 40 */
    assert_int_equal(property_get(ann, SCORE).integer, 0);
    run(*state, 40);
    assert_int_equal(property_get(ann, SCORE).integer, 1);
    assert_true(movement_is_standing(ann));
}

static void tick_leaves_its_changes_and_messages_for_sync(void **state)
{
    struct game *game = *state;
    struct scene *orchard = open_orchard(game);
    add_apple(orchard, (struct vec2){11, 10});
    struct entity *ann = add_picker(orchard, "ann", (struct vec2){10, 10});
    add_picker(orchard, "bob", (struct vec2){5, 5});
    run(game, 1);
    movement_steer(ann, 0);
    finish_tick(game);

    assert_int_equal(arrlenu(orchard->changed_slots), 2); /* ann and the apple, but not bob */
    assert_int_equal(ann->state.dirty,
                     DIRTY_PROPERTIES(AUDIENCE_FAR) | DIRTY_PROPERTIES(AUDIENCE_OWNER));
    assert_int_equal(arrlenu(game->sim->log.messages), 1);
    const struct world_message *message = &game->sim->log.messages[0];
    assert_int_equal(message->onlookers, ONLOOKERS_OBSERVERS);
    assert_int_equal(message->subject_slot, ann->state.slot);
    assert_int_equal(message->addressee_ids[0], ann->state.player_id);
}

static void apple_grows_back_after_two_seconds(void **state)
{
    struct scene *orchard = open_orchard(*state);
    struct entity *apple = add_apple(orchard, (struct vec2){11, 10});
    struct entity *ann = add_picker(orchard, "ann", (struct vec2){10, 10});
    movement_walk_to(ann, (struct vec2){15, 10});
    run(*state, 20);
    assert_int_equal(entity_find_interests(ann).count, 0);
    run(*state, 1);
    assert_int_equal(entity_find_interests(ann).count, 1);
    assert_ptr_equal(entity_find_interests(ann).items[0], apple);
}

static void tired_picker_passes_an_apple_by_and_recovers(void **state)
{
    struct scene *orchard = open_orchard(*state);
    for (int x = 2; x <= 10; x += 4)
        add_apple(orchard, (struct vec2){(float)x, 10});
    struct entity *ann = add_picker(orchard, "ann", (struct vec2){1, 10});
    movement_walk_to(ann, (struct vec2){18, 10});
    run(*state, 100);
    assert_int_equal(property_get(ann, SCORE).integer, 2);
    assert_int_equal(property_get(ann, STAMINA).integer, 10);
    assert_int_equal(ann->state.property_count, 1); /* a value at its default is not stored */
}

static void hidden_picker_is_seen_only_by_its_team(void **state)
{
    struct scene *orchard = open_orchard(*state);
    struct entity *ann = add_picker(orchard, "ann", (struct vec2){10, 10});
    struct entity *bob = add_picker(orchard, "bob", (struct vec2){12, 10});
    add_picker(orchard, "cat", (struct vec2){14, 10});
    run(*state, 1);
    assert_int_equal(entity_find_observers(ann).count, 2);
    entity_set_team(ann, 7);
    entity_set_team(bob, 7);
    entity_set_hidden(ann, true);
    run(*state, 1);
    assert_int_equal(entity_find_observers(ann).count, 1);
    assert_ptr_equal(entity_find_observers(ann).items[0], bob);
}

static void picker_takes_its_score_from_an_orchard_that_then_closes(void **state)
{
    struct game *game = *state;
    struct scene *first = open_orchard(game), *second = open_orchard(game);
    struct scene_handle first_handle = first->handle;
    uint32_t picked_id = add_apple(first, (struct vec2){11, 10})->state.id;
    struct entity *other_apple = add_apple(second, (struct vec2){11, 10});
    struct entity *ann = add_picker(first, "ann", (struct vec2){10, 10});
    movement_steer(ann, 0);
    run(game, 2);
    assert_true(entity_is_present(other_apple));

    entity_change_scene(ann, second, (struct vec2){5, 5});
    scene_close(first); /* with an apple that is waiting to grow back */
    run(game, 30);
    assert_int_equal(property_get(ann, SCORE).integer, 1);
    assert_null(entity_find(game->sim, picked_id));

    /* A new scene takes the index, and the old handle still finds nothing. */
    assert_int_equal(open_orchard(game)->handle.index, first_handle.index);
    assert_null(scene_find(game->sim, first_handle));
}

static void ids_wrap_around_those_in_use(void **state)
{
    struct game *game = *state;
    struct scene *orchard = open_orchard(game);
    struct entity *oldest = add_apple(orchard, (struct vec2){1, 1});
    game->sim->last_id = UINT32_MAX; /* as after months of projectiles */
    struct entity *newest = add_apple(orchard, (struct vec2){2, 2});
    assert_int_equal(oldest->state.id, 1);
    assert_int_equal(newest->state.id, 2);
}

#define game_test(test) cmocka_unit_test_setup_teardown(test, start_game, end_game)

int main(void)
{
    const struct CMUnitTest tests[] = {
        game_test(picker_walks_around_the_hedge_to_an_apple),
        game_test(tick_leaves_its_changes_and_messages_for_sync),
        game_test(apple_grows_back_after_two_seconds),
        game_test(tired_picker_passes_an_apple_by_and_recovers),
        game_test(hidden_picker_is_seen_only_by_its_team),
        game_test(picker_takes_its_score_from_an_orchard_that_then_closes),
        game_test(ids_wrap_around_those_in_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
