#include "drill.h"

#include <stdio.h>

#include <common/array.h>
#include <invariants.h>
#include <proto/heading.h>
#include <proto/point.h>
#include <stage.h>

static const struct skill strike = {"strike", SKILL_CIRCLE, .radius_m = 5, .damage = 1};
static const struct property rage = {"rage",          PROPERTY_INT, AUDIENCE_NEAR,   {.integer = 9},
                                     .has_max = true, .max = 9,     .regen_per_s = 4};
static const struct monster_type hen = {"hen", .hp = 10, .speed_m_s = 5, .leash_m = 20,
                                        .wander_m = 10};

static struct vec2 random_point(struct drill *drill)
{
    float high_m = (float)drill->plan.side_m;
    float low_m = drill->plan.corner_m ? high_m - (float)drill->plan.corner_m : 0;
    float x = rng_between(&drill->rng, low_m, high_m);
    return (struct vec2){x, rng_between(&drill->rng, low_m, high_m)};
}

static void queue_join(struct drill *drill, uint32_t player_id)
{
    Sl__Point position = point_of_vec2(random_point(drill));
    Sl__PlayerRecord record = SL__PLAYER_RECORD__INIT;
    record.player_id = player_id;
    record.name = format_text("bot%u", player_id);
    record.scene = drill->scene_names[0];
    record.position = &position;
    record.heading = rng_below(&drill->rng, HEADING_TURN);
    record.hp = 100;
    Sl__Command command = SL__COMMAND__INIT;
    command.body_case = SL__COMMAND__BODY_JOIN;
    command.join = &record;
    frame_append(&drill->commands, &command.base);
    free(record.name);
    if (drill->viewers)
        viewers_add(drill->viewers, player_id);
}

struct drill *drill_create(struct drill_plan plan)
{
    struct drill *drill = allocate_zeroed(1, sizeof *drill);
    float side_m = (float)plan.side_m;
    drill->plan = plan;
    drill->rng = rng_seeded(1, 0);
    drill->camp = (struct camp){&hen, {{0, 0}, {side_m, side_m}}, plan.monster_count};
    struct scene_plan scene = {
        .aoi_index = "grid",
        .view = {{30, 60, 80}, 3, 5},
        .pvp = true,
        .ground = {side_m, side_m, 0.5F, plan.side_m * 2, plan.side_m * 2, NULL},
        .spawns = &drill->camp.area,
        .spawn_count = 1,
        .camps = &drill->camp,
        .camp_count = 1,
    };
    drill->content = (struct content){drill->scenes,
                                      plan.scene_count ? plan.scene_count : 1,
                                      &drill->skill,
                                      1,
                                      &hen,
                                      .monster_count = 1,
                                      .player = DEFAULT_PLAYER_TYPE};
    drill->skill = strike;
    if (plan.has_property) {
        drill->content.properties = drill->skill.resource = &rage;
        drill->content.property_count = 1;
        drill->skill.cost = 2;
    }
    for (uint32_t i = 0; i < drill->content.scene_count; i++) {
        snprintf(drill->scene_names[i], sizeof drill->scene_names[i], "drill%u", i);
        drill->scenes[i] = scene;
        drill->scenes[i].name = drill->scene_names[i];
    }

    struct failure failure;
    struct world_options options = {
        .content = &drill->content, .tick_hz = plan.sync.tick_hz, .seed = 1};
    drill->world = world_create(&options, &failure);
    assert_non_null(drill->world);
    drill->viewers = plan.has_no_viewers ? NULL : viewers_create(drill->world, plan.sync);
    for (uint32_t id = 1; id <= plan.player_count; id++)
        queue_join(drill, id);
    return drill;
}

void drill_destroy(struct drill *drill)
{
    if (drill->viewers)
        viewers_destroy(drill->viewers);
    world_destroy(drill->world);
    arrfree(drill->commands);
    free(drill);
}

void drill_queue_intent(struct drill *drill, const struct entity_state *player, Sl__Intent *intent)
{
    Sl__Command command = SL__COMMAND__INIT;
    command.player_id = player->player_id;
    command.body_case = SL__COMMAND__BODY_INTENT;
    command.intent = intent;
    frame_append(&drill->commands, &command.base);
}

static void queue_order(struct drill *drill, uint32_t player_id, Sl__Order *order)
{
    order->subject = (char *)world_find_player(drill->world, player_id)->name;
    Sl__Command *command =
        MAKE(Command, command, .body_case = SL__COMMAND__BODY_ORDER, .order = order);
    frame_append(&drill->commands, &command->base);
}

void drill_set_all(struct drill *drill, Sl__Settings *settings)
{
    for (uint32_t id = 1; id <= drill->plan.player_count; id++)
        queue_order(drill, id,
                    MAKE(Order, order, .body_case = SL__ORDER__BODY_SET, .set = settings));
}

void drill_move_all(struct drill *drill, uint32_t scene_index)
{
    for (uint32_t id = 1; id <= drill->plan.player_count; id++) {
        struct vec2 to = random_point(drill);
        queue_order(drill, id,
                    MAKE(Order, order, .body_case = SL__ORDER__BODY_TELEPORT,
                         .teleport = PLACE(drill->scene_names[scene_index], to.x, to.y)));
    }
}

static void walk_on(struct drill *drill, const struct entity_state *player)
{
    Sl__Point goal;
    do
        goal = point_of_vec2(rng_in_disc(&drill->rng, player->position, 50));
    while (!ground_is_free(&drill->scenes[0].ground, vec2_of_point(&goal)));
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_WALK_TO;
    intent.walk_to = &goal;
    drill_queue_intent(drill, player, &intent);
}

static void steer(struct drill *drill, const struct entity_state *player)
{
    float degrees = heading_to_degrees(player->heading) + rng_between(&drill->rng, -20, 20);
    struct vec2 ahead =
        vec2_add(player->position, heading_direction(heading_from_degrees(degrees)));
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_WALK_DEG;
    intent.walk_deg = ground_is_free(&drill->scenes[0].ground, ahead) ? degrees : degrees + 180;
    drill_queue_intent(drill, player, &intent);
}

static void strike_around(struct drill *drill, const struct entity_state *player)
{
    Sl__CastIntent cast = SL__CAST_INTENT__INIT;
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_CAST;
    intent.cast = &cast;
    drill_queue_intent(drill, player, &intent);
}

static void behave(struct drill *drill, const struct entity_state *player)
{
    enum drill_behaviour behaviour = drill->plan.behaviour;
    bool strikes = behaviour == DRILL_FIGHT || behaviour == DRILL_BRAWL ||
                   (behaviour == DRILL_MIXED && player->player_id % 5 == 0);
    if (behaviour == DRILL_STEER || behaviour == DRILL_FIGHT)
        steer(drill, player);
    else if (behaviour != DRILL_IDLE && player->speed_m_s == 0)
        walk_on(drill, player);
    if (strikes &&
        (world_tick(drill->world) + player->player_id * 7 / 5) % drill->plan.sync.tick_hz == 0)
        strike_around(drill, player);
}

void drill_step_world(struct drill *drill)
{
    for (uint32_t id = 1; world_tick(drill->world) > 0 && id <= drill->plan.player_count; id++)
        behave(drill, world_find_player(drill->world, id));
    run_tick(drill->world, (struct bytes){drill->commands, arrlenu(drill->commands)});
    arrclear(drill->commands);
}

void drill_run(struct drill *drill, int tick_count)
{
    for (int i = 0; i < tick_count; i++) {
        drill_step_world(drill);
        viewers_serve(drill->viewers);
    }
}
