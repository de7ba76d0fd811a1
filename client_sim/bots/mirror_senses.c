#include "mirror_senses.h"

#include <common/clock.h>
#include <proto/heading.h>

struct viewpoint {
    struct client *client;
    struct sl_client *library;
    uint32_t tick;
};

static double now_ms(void)
{
    return (double)monotonic_ns() / NS_PER_MS;
}

/* A search reads the whole view, so only those that can be fought get their position worked out. */
static struct sighting sighting_of(const struct viewpoint *view, const struct sl_entity *entity)
{
    struct sighting sighting = {entity->id, (Sl__EntityKind)entity->kind,
                                .can_fight = entity->level == 1 && entity->hp > 0};
    if (entity->level == 1) {
        struct sl_pose pose = sl_client_pose_at_tick(view->library, entity, view->tick);
        sighting.position = (struct vec2){pose.x, pose.y};
    }
    return sighting;
}

static struct sighting entity_at(void *context, size_t position)
{
    const struct viewpoint *view = context;
    return sighting_of(view, sl_client_entity_at(view->library, (uint32_t)position));
}

static bool find(void *context, uint32_t id, struct sighting *found)
{
    const struct viewpoint *view = context;
    const struct sl_entity *entity = sl_client_find(view->library, id);
    if (entity)
        *found = sighting_of(view, entity);
    return entity != NULL;
}

static bool can_cast(void *context, uint32_t skill_id)
{
    const struct viewpoint *view = context;
    const struct sl_skill *skill = sl_client_skill(view->library, skill_id);
    const struct sl_value *held =
        sl_client_value(view->library, sl_client_own(view->library),
                        sl_client_property_id(view->library, skill->resource));
    return skill->is_own && skill->ready_tick <= view->tick + 1 &&
           (!held || held->number >= skill->cost);
}

/* A move goes in as a player's keys would, so that the library times it, numbers it and predicts.
 */
static void send_intent(void *context, const Sl__Intent *intent)
{
    const struct viewpoint *view = context;
    if (intent->action_case != SL__INTENT__ACTION_MOVE) {
        client_send_intent(view->client, intent);
        return;
    }
    const Sl__MoveIntent *move = intent->move;
    sl_client_steer(view->library, heading_to_degrees((uint16_t)move->direction),
                    move->has_direction_case ? 1 : 0, heading_to_degrees((uint16_t)move->facing),
                    now_ms());
}

void think_from_mirror(struct mind *mind, const struct swarm_options *options,
                       struct client *client, uint32_t tick)
{
    const struct mirror *mirror = client_mirror(client);
    struct mirrored_scene scene = mirror_scene(mirror);
    struct senses senses = {.scene_size_m = {scene.width_m, scene.height_m},
                            .welcome = mirror_welcome(mirror),
                            .entity_count = mirror_entity_count(mirror),
                            .context = &(struct viewpoint){client, mirror_library(mirror), tick},
                            .entity_at = entity_at,
                            .find = find,
                            .send = send_intent,
                            .can_cast = can_cast};
    if (!find(senses.context, scene.own_id, &senses.self))
        return;
    uint32_t scene_index = sl_client_scene(mirror_library(mirror))->index;
    if (scene_index < options->scene_count)
        senses.portals = options->scene_portals[scene_index];
    mind_think(mind, options->behaviour, &senses);
}

void update_library(struct client *client, bool is_resting)
{
    struct sl_client *library = mirror_library(client_mirror(client));
    if (is_resting)
        sl_client_steer(library, 0, 0, sl_client_predicted_pose(library).heading_deg, now_ms());
    sl_client_update(library, now_ms());
    client_send_library_output(client);
}
