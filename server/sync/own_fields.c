#include "own_fields.h"

#include "fields.h"

/* ---- What is owed ---- */

/* Replaces a kept field, and returns whether the new one differs. */
static bool replace_field(uint8_t **kept, enum frame_tag tag, const ProtobufCMessage *message)
{
    uint8_t *field = NULL;
    append_message_field(&field, tag, message);
    bool differs =
        !*kept || arrlenu(field) != arrlenu(*kept) || memcmp(field, *kept, arrlenu(field)) != 0;
    arrfree(*kept);
    *kept = field;
    return differs;
}

void own_fields_set_view(const struct sync *sync, struct sync_client *client,
                         const struct entity_state *entity, uint32_t *observer_ids)
{
    Sl__View view = SL__VIEW__INIT;
    struct view_radii radii;
    if (entity) {
        radii = sync->sight.view_of(sync->sight.context, entity->slot);
        view.entity_id = entity->id;
        view.n_radii_m = radii.level_count;
        view.radii_m = radii.radii_m;
        view.margin_m = radii.margin_m;
        view.n_observer_ids = arrlenu(observer_ids);
        view.observer_ids = observer_ids;
    }
    if (replace_field(&client->view_field, TAG_VIEW, &view.base))
        client->owed_fields |= OWN_VIEW;
}

static bool is_same_view(const struct view_radii *a, const struct view_radii *b)
{
    bool same = a->level_count == b->level_count && a->margin_m == b->margin_m;
    for (uint32_t i = 0; same && i < a->level_count; i++)
        same = a->radii_m[i] == b->radii_m[i];
    return same;
}

static void follow_skills(struct worker *worker, struct sync_client *client)
{
    const struct content *content = worker->sync->entities.content;
    struct skill_list list = world_skills(worker->sync->world, client->own_slot);
    arrclear(worker->numbers);
    for (uint32_t id = 0; id < content->skill_count; id++) {
        bool may_cast = list.is_any;
        for (size_t i = 0; !may_cast && i < list.count; i++)
            may_cast = list.skills[i] == &content->skills[id];
        if (may_cast)
            arrput(worker->numbers, id);
    }
    Sl__OwnSkills skills = SL__OWN_SKILLS__INIT;
    skills.n_skill_ids = arrlenu(worker->numbers);
    skills.skill_ids = worker->numbers;
    if (replace_field(&client->skills_field, TAG_OWN_SKILLS, &skills.base))
        client->owed_fields |= OWN_SKILLS;
    client->owed_fields |= OWN_COOLDOWNS;
}

static bool is_acked(const struct acked_state *acked, const struct entity_state *entity)
{
    return acked->sequence == entity->acked_move && acked->position.x == entity->position.x &&
           acked->position.y == entity->position.y &&
           acked->walk_speed_m_s == entity->walk_speed_m_s;
}

void own_fields_follow(struct worker *worker, struct sync_client *client,
                       const struct entity_state *entity, bool is_new_stay)
{
    const struct sync *sync = worker->sync;
    struct view_radii view = sync->sight.view_of(sync->sight.context, client->own_slot);
    if (is_new_stay || !is_same_view(&client->own_view, &view)) {
        client->own_view = view;
        own_fields_set_view(sync, client, entity, NULL);
    }
    if (client->features & SL__FEATURE__FEATURE_SKILLS &&
        (is_new_stay || entity->dirty & DIRTY_SKILLS))
        follow_skills(worker, client);
    if (client->features & SL__FEATURE__FEATURE_PREDICTION &&
        (is_new_stay || !is_acked(&client->acked, entity))) {
        client->acked =
            (struct acked_state){entity->acked_move, entity->position, entity->walk_speed_m_s};
        client->owed_fields |= OWN_ACK;
    }
}

/* ---- Encoding ---- */

static void encode_scene(struct worker *worker, const struct sync_client *client)
{
    Sl__Scene scene = SL__SCENE__INIT;
    if (client->plan_index != NO_SCENE) {
        const struct scene_plan *plan = &worker->sync->entities.content->scenes[client->plan_index];
        scene.name = (char *)plan->name;
        scene.width_m = plan->ground.width_m;
        scene.height_m = plan->ground.height_m;
        scene.own_id = client->replicas.own_id;
        scene.index = client->plan_index;
        scene.instance = plan->is_instanced ? client->scene_generation : 0;
    }
    append_message_field(&worker->own_fields, TAG_SCENE, &scene.base);
}

static void encode_cooldowns(struct worker *worker, const struct sync_client *client)
{
    const struct entities *entities = &worker->sync->entities;
    size_t count;
    const struct cooldown *all = world_cooldowns(entities->world, client->own_slot, &count);
    arrsetlen(worker->numbers, 2 * count + 1);
    Sl__Cooldowns cooldowns = SL__COOLDOWNS__INIT;
    cooldowns.skill_ids = worker->numbers;
    cooldowns.ticks_left = worker->numbers + count;
    for (size_t i = 0; i < count; i++) {
        if (all[i].ready_tick <= entities->tick)
            continue;
        cooldowns.skill_ids[cooldowns.n_skill_ids++] =
            (uint32_t)(all[i].skill - entities->content->skills);
        cooldowns.ticks_left[cooldowns.n_ticks_left++] = all[i].ready_tick - entities->tick;
    }
    append_message_field(&worker->own_fields, TAG_COOLDOWNS, &cooldowns.base);
}

static void encode_ack(struct worker *worker, const struct sync_client *client)
{
    const struct sync *sync = worker->sync;
    const struct entity_state *entity = world_entity(sync->world, client->own_slot);
    const struct ground *ground = &sync->entities.content->scenes[client->plan_index].ground;
    struct wall_grid grid = {
        .width_m = ground->width_m,
        .height_m = ground->height_m,
        .cell_m = ground->cell_m,
        .columns = ground->columns,
        .rows = ground->rows,
        .blocked = ground->blocked,
    };
    Sl__MoveAck ack = move_ack(&grid, entity->position, entity->acked_move,
                               stride_of_speed(entity->walk_speed_m_s, sync->config.tick_hz),
                               entity->waiting_moves);
    append_message_field(&worker->own_fields, TAG_ACK, &ack.base);

    Sl__Walls walls;
    worker->wall_window = client->wall_window;
    if (walls_update(&worker->wall_window, &grid, entity->position, entity->walk_speed_m_s, &walls,
                     &worker->numbers))
        append_message_field(&worker->own_fields, TAG_WALLS, &walls.base);
}

static void encode_kept(struct worker *worker, const uint8_t *field)
{
    append_bytes(&worker->own_fields, field, arrlenu(field));
}

void own_fields_encode(struct worker *worker, const struct sync_client *client)
{
    uint32_t owed = client->owed_fields;
    arrclear(worker->own_fields);
    if (!owed)
        return;
    if (owed & OWN_WELCOME)
        encode_kept(worker, is_spectator(client) ? worker->sync->spectator_welcome
                                                 : worker->sync->player_welcomes[client->features]);
    if (owed & OWN_SCENE)
        encode_scene(worker, client);
    if (owed & OWN_VIEW)
        encode_kept(worker, client->view_field);

    size_t start = arrlenu(worker->own_fields);
    if (owed & OWN_SKILLS)
        encode_kept(worker, client->skills_field);
    if (owed & OWN_COOLDOWNS && client->own_serial)
        encode_cooldowns(worker, client);
    if (owed & OWN_ACK && client->own_serial)
        encode_ack(worker, client);
    worker->own_state_bytes = arrlenu(worker->own_fields) - start;

    start = arrlenu(worker->own_fields);
    if (owed & OWN_COMBAT_SUMMARY)
        append_message_field(&worker->own_fields, TAG_COMBAT_SUMMARY, &client->combat_summary.base);
    worker->summary_bytes = arrlenu(worker->own_fields) - start;
}

void own_fields_mark_sent(struct worker *worker, struct sync_client *client)
{
    if (!client->owed_fields)
        return;
    if (client->owed_fields & OWN_ACK && client->own_serial)
        client->wall_window = worker->wall_window;
    if (client->owed_fields & OWN_COMBAT_SUMMARY)
        sl__combat_summary__init(&client->combat_summary);
    worker->tally.own_state_bytes += worker->own_state_bytes;
    worker->tally.summary_bytes += worker->summary_bytes;
    client->owed_fields = 0;
}
