/* Applies a frame, part by part in the protocol's order. */
#include "state.h"

enum {
    MAX_TURN_STEP = 1 << 20
};

/* Frees `old`, and returns a copy of a message that would be gone with its frame. */
static void *replace_kept(void *old, const ProtobufCMessage *message)
{
    if (old)
        protobuf_c_message_free_unpacked(old, NULL);
    uint8_t *packed = allocate_zeroed(protobuf_c_message_get_packed_size(message) + 1, 1);
    size_t size = protobuf_c_message_pack(message, packed);
    void *copy = protobuf_c_message_unpack(message->descriptor, NULL, size, packed);
    free(packed);
    return copy;
}

static bool is_usable(const Sl__Welcome *welcome)
{
    if (welcome->n_tolerances_m < LEVEL_FAR || welcome->n_turn_steps < LEVEL_FAR)
        return false;
    for (size_t i = 0; i < LEVEL_FAR; i++)
        if (welcome->turn_steps[i] > MAX_TURN_STEP)
            return false;
    return welcome->tick_hz > 0 && welcome->quantum_m > 0 &&
           (uint32_t)welcome->movement <= SL__MOVEMENT__MOVEMENT_FULL_IN_SCENE;
}

static bool apply_welcome(struct mirror *mirror, const Sl__Welcome *welcome)
{
    if (!welcome)
        return mirror->welcome || violate(mirror, "a frame before the welcome");
    if (mirror->welcome)
        return violate(mirror, "a second welcome");
    if (!is_usable(welcome))
        return violate(mirror, "a welcome that doesn't say how to decode movement");
    mirror->welcome = replace_kept(NULL, &welcome->base);
    return mirror->welcome != NULL;
}

static void apply_scene(struct mirror *mirror, const Sl__Scene *scene)
{
    for (size_t count = hmlenu(mirror->entities); count > 0; count--)
        forget_entity(mirror, mirror->entities[count - 1].key);
    mirror->scene = replace_kept(mirror->scene, &scene->base);
}

/* Whom a piece of combat is about, and who else had a part in it. */
struct parties {
    uint32_t subject_id, other_id;
};

static struct parties combat_parties(const Sl__Message *message)
{
    switch (message->body_case) {
    case SL__MESSAGE__BODY_CAST:
        return (struct parties){message->cast->caster_id, message->cast->target_id};
    case SL__MESSAGE__BODY_DAMAGE:
        return (struct parties){message->damage->subject_id, message->damage->source_id};
    case SL__MESSAGE__BODY_HEAL:
        return (struct parties){message->heal->subject_id, message->heal->source_id};
    case SL__MESSAGE__BODY_DEATH:
        return (struct parties){message->death->subject_id, message->death->killer_id};
    default:
        return (struct parties){0};
    }
}

static void apply_message(struct mirror *mirror, const Sl__Message *message)
{
    struct parties parties = combat_parties(message);
    uint32_t own_id = mirror_scene(mirror).own_id;
    bool involved = own_id && (parties.subject_id == own_id || parties.other_id == own_id);
    if (parties.subject_id && !involved && !find_known(mirror, parties.subject_id))
        violate(mirror, "combat of entity %u, which was never introduced", parties.subject_id);
    if (mirror->listener.message && message->body_case != SL__MESSAGE__BODY__NOT_SET)
        mirror->listener.message(mirror->listener.context, message);
}

static void apply_full_states(struct mirror *mirror, const Sl__Frame *frame)
{
    if (frame->n_states && !gets_full_states(mirror)) {
        violate(mirror, "full states beside baselines");
        return;
    }
    for (size_t i = 0; i < frame->n_states; i++) {
        const Sl__FullState *state = frame->states[i];
        struct known_entity *entity = find_known(mirror, state->id);
        if (entity) {
            entity->full =
                (struct full_state){{state->x, state->y}, state->heading_deg, state->speed_m_s};
            entity->has_motion = true;
        } else if (mirror->welcome->movement == SL__MOVEMENT__MOVEMENT_FULL_IN_VIEW) {
            violate(mirror, "an update of unknown entity %u", state->id);
        }
    }
}

/* A full state is good for one frame. */
static void expire_full_states(struct mirror *mirror)
{
    for (size_t i = 0; i < hmlenu(mirror->entities); i++) {
        if (!mirror->entities[i].has_motion)
            violate(mirror, "no full state of entity %u", mirror->entities[i].key);
        mirror->entities[i].has_motion = false;
    }
}

static void check_digest(struct mirror *mirror, uint32_t expected)
{
    uint32_t digest = 0;
    for (size_t i = 0; i < hmlenu(mirror->entities); i++) {
        const struct known_entity *entity = &mirror->entities[i];
        uint16_t fingerprint = gets_full_states(mirror) ? 0 : motion_fingerprint(&entity->motion);
        digest = digest_add_entity(digest, entity->key, entity->level, fingerprint);
    }
    if (digest != expected)
        violate(mirror, "the digest differs: a wrong entity, level or baseline is held");
}

static void apply_contents(struct mirror *mirror, const Sl__Frame *frame)
{
    struct bit_reader reader = {.source = {frame->changes.data, frame->changes.len}};
    bool reading = reader.source.size > 0;
    if (reading && !mirror->scene)
        reading = violate(mirror, "changes before a scene");

    reading = reading && apply_section(mirror, &reader, SECTION_ENTERS) &&
              apply_section(mirror, &reader, SECTION_NEARER);
    for (size_t i = 0; i < frame->n_messages; i++)
        apply_message(mirror, frame->messages[i]);
    apply_full_states(mirror, frame);
    reading = reading && apply_section(mirror, &reader, SECTION_STATE) &&
              apply_section(mirror, &reader, SECTION_FARTHER);

    if (reading && (reader.position + 7) / 8 != reader.source.size)
        violate(mirror, "bytes left over after the changes");
    if (gets_full_states(mirror))
        expire_full_states(mirror);
    if (frame->has_digest_case == SL__FRAME__HAS_DIGEST_DIGEST)
        check_digest(mirror, frame->digest);
}

static void apply_tick(struct mirror *mirror, const Sl__Frame *frame)
{
    mirror->tick = frame->tick;
    mirror->behind = frame->behind;
    if (!apply_welcome(mirror, frame->welcome))
        return;
    if (frame->scene)
        apply_scene(mirror, frame->scene);
    if (frame->view)
        mirror->view = replace_kept(mirror->view, &frame->view->base);
    apply_contents(mirror, frame);
}

void mirror_apply(struct mirror *mirror, struct bytes frame, struct arena *arena)
{
    const Sl__Frame *unpacked = arena_unpack(arena, &sl__frame__descriptor, frame);
    if (!unpacked)
        violate(mirror, "a frame of %zu bytes that cannot be decoded", frame.size);
    else if (mirror->bye)
        violate(mirror, "a frame after the bye");
    else if (unpacked->bye)
        mirror->bye = replace_kept(NULL, &unpacked->bye->base);
    else if (unpacked->tick <= mirror->tick)
        violate(mirror, "a frame out of order, of tick %u", unpacked->tick);
    else
        apply_tick(mirror, unpacked);
}
