#include "frame.h"

#include "changes.h"
#include "clock.h"
#include "errors.h"
#include "game.h"
#include "messages.h"
#include "prediction.h"
#include "queue.h"
#include "table.h"
#include "values.h"
#include "wire.h"

enum {
    FRAME_MESSAGES = 3,
    FRAME_STATES = 4,
    VIEW_RADII = 2,
    VIEW_OBSERVERS = 4,
};

/* `message` and `state` are only the last of their lists. */
struct frame {
    uint32_t tick;
    struct wire_optional digest;
    bool behind;
    struct sl_bytes changes, message, state, scene, view, values, own_skills, cooldowns, ack, walls,
        combat_summary, pong, welcome, bye;
};

static const struct wire_slot frame_slots[] = {
    [1] = SLOT(AS_U32, struct frame, tick),
    [2] = SLOT(AS_BYTES, struct frame, changes),
    [FRAME_MESSAGES] = SLOT(AS_BYTES, struct frame, message),
    [FRAME_STATES] = SLOT(AS_BYTES, struct frame, state),
    [5] = SLOT(AS_OPTIONAL_32, struct frame, digest),
    [6] = SLOT(AS_BYTES, struct frame, scene),
    [7] = SLOT(AS_BYTES, struct frame, view),
    [8] = SLOT(AS_BOOL, struct frame, behind),
    [9] = SLOT(AS_BYTES, struct frame, values),
    [10] = SLOT(AS_BYTES, struct frame, own_skills),
    [11] = SLOT(AS_BYTES, struct frame, cooldowns),
    [12] = SLOT(AS_BYTES, struct frame, ack),
    [13] = SLOT(AS_BYTES, struct frame, walls),
    [14] = SLOT(AS_BYTES, struct frame, combat_summary),
    [15] = SLOT(AS_BYTES, struct frame, pong),
    [16] = SLOT(AS_BYTES, struct frame, welcome),
    [17] = SLOT(AS_BYTES, struct frame, bye),
};

static const struct wire_slot scene_slots[] = {
    [1] = SLOT(AS_TEXT, struct sl_scene, name),
    [2] = SLOT(AS_FIXED_32, struct sl_scene, width_m),
    [3] = SLOT(AS_FIXED_32, struct sl_scene, height_m),
    [4] = SLOT(AS_U32, struct sl_scene, own_id),
    [5] = SLOT(AS_U32, struct sl_scene, index),
    [6] = SLOT(AS_U32, struct sl_scene, instance),
};

static const struct wire_slot view_slots[] = {
    [1] = SLOT(AS_U32, struct sl_view, entity_id),
    [3] = SLOT(AS_FIXED_32, struct sl_view, margin_m),
};

struct full_state {
    uint32_t id;
    struct sl_pose pose;
};

static const struct wire_slot state_slots[] = {
    [1] = SLOT(AS_U32, struct full_state, id),
    [2] = SLOT(AS_FIXED_32, struct full_state, pose.x),
    [3] = SLOT(AS_FIXED_32, struct full_state, pose.y),
    [4] = SLOT(AS_FIXED_32, struct full_state, pose.heading_deg),
    [5] = SLOT(AS_FIXED_32, struct full_state, pose.speed_m_s),
};

static void apply_scene(struct sl_client *client, struct sl_bytes encoded)
{
    struct sl_scene scene = {0};
    char *storage = sli_allocate(client, encoded.size, 1), *text = storage;
    if (!storage ||
        !sli_wire_decode(encoded, (struct wire_layout)LAYOUT(scene_slots), &scene, &text)) {
        free(storage);
        sli_violate(client, "a scene that cannot be decoded");
        return;
    }
    sli_remove_all(client);
    free(client->scene_text);
    client->scene_text = storage;
    client->scene = scene;
    client->has_scene = true;
    client->skips_others = false;
    sli_predict_new_scene(client);
    sli_emit_encoded(client, SL_EVENT_SCENE, (struct sl_bytes){0});
}

static void apply_view(struct sl_client *client, struct sl_bytes encoded)
{
    struct sl_view view = {.observer_count =
                               sli_wire_list(encoded, VIEW_OBSERVERS, AS_U32, NULL, 0)};
    uint32_t *observer_ids = sli_allocate(client, view.observer_count, sizeof *observer_ids);
    if (!observer_ids ||
        !sli_wire_decode(encoded, (struct wire_layout)LAYOUT(view_slots), &view, NULL)) {
        free(observer_ids);
        sli_violate(client, "a view that cannot be decoded");
        return;
    }
    sli_wire_list(encoded, VIEW_OBSERVERS, AS_U32, observer_ids, view.observer_count);
    view.observer_ids = observer_ids;
    uint32_t radius_count =
        sli_wire_list(encoded, VIEW_RADII, AS_FIXED_32, view.radii_m, LEVEL_FAR);
    view.radius_count = radius_count < LEVEL_FAR ? radius_count : LEVEL_FAR;
    free((uint32_t *)client->view.observer_ids);
    client->view = view;
    client->has_view = true;
    sli_emit_encoded(client, SL_EVENT_VIEW, encoded);
}

static void apply_full_state(struct sl_client *client, struct sl_bytes encoded)
{
    struct full_state state = {0};
    if (!gets_full_states(client) ||
        !sli_wire_decode(encoded, (struct wire_layout)LAYOUT(state_slots), &state, NULL)) {
        sli_violate(client, "full states beside baselines, or one that cannot be decoded");
        return;
    }
    struct entity *entity = sli_find(client, state.id);
    if (entity) {
        entity->movement.full = state.pose;
        entity->has_movement = true;
    } else if (client->game.movement == MOVEMENT_FULL_IN_VIEW && !client->skips_others) {
        sli_violate(client, "an update of unknown entity %u", state.id);
    }
}

static void apply_each(struct sl_client *client, struct sl_bytes frame, uint32_t number,
                       void (*apply)(struct sl_client *client, struct sl_bytes item))
{
    struct wire_reader reader = {.rest = frame};
    for (struct wire_field field; sli_wire_next(&reader, &field);)
        if (field.number == number)
            apply(client, field.bytes);
}

/* A full state is good for one frame. */
static void expire_full_states(struct sl_client *client)
{
    for (uint32_t place = 0; place < client->table.count; place++) {
        struct entity *entity = &client->table.entities[place];
        if (!entity->has_movement)
            sli_violate(client, "no full state of entity %u", entity->shown.id);
        entity->has_movement = false;
    }
}

static void check_digest(struct sl_client *client, uint32_t expected)
{
    uint32_t digest = 0;
    for (uint32_t place = 0; place < client->table.count; place++) {
        const struct entity *entity = &client->table.entities[place];
        uint16_t fingerprint =
            gets_full_states(client) ? 0 : motion_fingerprint(&entity->movement.baseline);
        digest = digest_add_entity(digest, entity->shown.id, entity->shown.level, fingerprint);
    }
    client->stats.digests_checked++;
    if (digest != expected)
        sli_violate(client, "the digest differs: a wrong entity, level or baseline is held");
}

static void apply_entities(struct sl_client *client, const struct frame *frame,
                           struct sl_bytes encoded)
{
    struct bit_reader reader = {.source = {frame->changes.data, frame->changes.size}};
    bool reading = reader.source.size > 0;
    if (reading && !client->has_scene)
        reading = sli_violate(client, "changes before a scene");

    reading = reading && sli_apply_section(client, &reader, SECTION_ENTERS) &&
              sli_apply_section(client, &reader, SECTION_NEARER);
    if (frame->message.data)
        apply_each(client, encoded, FRAME_MESSAGES, sli_apply_message);
    if (frame->combat_summary.data)
        sli_apply_combat_summary(client, frame->combat_summary);
    if (frame->state.data)
        apply_each(client, encoded, FRAME_STATES, apply_full_state);
    reading = reading && sli_apply_section(client, &reader, SECTION_STATE) &&
              sli_apply_section(client, &reader, SECTION_FARTHER);
    if (reading && (reader.position + 7) / 8 != reader.source.size)
        sli_violate(client, "bytes left over after the changes");
    if (frame->values.size)
        sli_apply_values(client, frame->values);
    sli_apply_leaves(client);
    if (gets_full_states(client))
        expire_full_states(client);
}

static void apply_tick(struct sl_client *client, const struct frame *frame, struct sl_bytes encoded,
                       double now_ms)
{
    client->stats.tick = frame->tick;
    client->stats.is_behind = frame->behind;
    if (frame->welcome.data && !sli_apply_welcome(client, frame->welcome))
        return;
    if (!client->has_welcome) {
        sli_violate(client, "a frame before the welcome");
        return;
    }
    sli_note_arrival(client, frame->tick, now_ms);
    if (frame->scene.data)
        apply_scene(client, frame->scene);
    if (frame->view.data)
        apply_view(client, frame->view);
    apply_entities(client, frame, encoded);
    if (frame->own_skills.data || frame->cooldowns.data)
        sli_apply_skills(client, frame->own_skills, frame->cooldowns);
    if (frame->walls.data)
        sli_apply_walls(client, frame->walls);
    if (frame->ack.data)
        sli_apply_ack(client, frame->ack, now_ms);
    if (frame->digest.is_present && !client->skips_others)
        check_digest(client, frame->digest.value);
    sli_emit_encoded(client, SL_EVENT_FRAME, (struct sl_bytes){0});
}

void sli_apply_frame(struct sl_client *client, struct sl_bytes encoded, double now_ms)
{
    struct frame frame = {0};
    client->stats.frames++;
    if (!sli_wire_decode(encoded, (struct wire_layout)LAYOUT(frame_slots), &frame, NULL))
        sli_violate(client, "a frame of %lu bytes that cannot be decoded",
                    (unsigned long)encoded.size);
    else if (client->has_bye)
        sli_violate(client, "a frame after the bye");
    else if (frame.bye.data)
        sli_apply_bye(client, frame.bye);
    else if (frame.pong.data)
        sli_apply_pong(client, frame.pong, now_ms);
    else if (frame.tick <= client->stats.tick)
        sli_violate(client, "a frame out of order, of tick %u", frame.tick);
    else
        apply_tick(client, &frame, encoded, now_ms);
}

const struct sl_scene *sl_client_scene(const struct sl_client *client)
{
    return client->has_scene ? &client->scene : NULL;
}

const struct sl_view *sl_client_view(const struct sl_client *client)
{
    return client->has_view ? &client->view : NULL;
}
