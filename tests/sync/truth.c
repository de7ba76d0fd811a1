/* What a client should know and hear, worked out the slow and plain way from the world. */
#include "viewers.h"

#include <common/array.h>

#include "true_values.h"

enum {
    OVERVIEW = 4,
    MAX_NEIGHBOURS = 2048
};

struct expected_message {
    uint64_t hash;
    bool may_collapse;
};

static uint64_t hash_of(struct bytes bytes)
{
    return stbds_hash_bytes((void *)bytes.data, bytes.size, 1);
}

/* The player, or the one in a spectator's focus. */
static const struct entity_state *eyes_of(const struct viewer *viewer)
{
    const struct world *world = viewer->viewers->world;
    if (viewer->player_id)
        return world_find_player(world, viewer->player_id);
    const struct entity_state *focus = world_find_id(world, viewer->focus_id);
    bool is_here = focus && world_scene(world, focus->scene_index).plan_index == viewer->plan_index;
    return is_here && focus->player_id ? focus : NULL;
}

static uint32_t scene_of(const struct viewer *viewer)
{
    const struct entity_state *eyes = eyes_of(viewer);
    return eyes ? eyes->scene_index
                : world_scene_of_plan(viewer->viewers->world, viewer->plan_index);
}

/* Empty for a spectator of an instanced scene with no copy open. */
static struct scene_view view_of(const struct viewer *viewer)
{
    const struct world *world = viewer->viewers->world;
    if (scene_of(viewer) == NO_SCENE)
        return (struct scene_view){.plan = &world_content(world)->scenes[viewer->plan_index]};
    return world_scene(world, scene_of(viewer));
}

static uint8_t *find_levels(const struct viewer *viewer)
{
    const struct world *world = viewer->viewers->world;
    struct scene_view scene = view_of(viewer);
    uint8_t *levels = NULL;
    for (uint32_t slot = 0; slot <= world_slot_limit(world); slot++)
        arrput(levels, 0);
    for (size_t i = 0; !viewer->player_id && i < scene.entities.count; i++)
        levels[scene.entities.slots[i]] = OVERVIEW;

    const struct entity_state *eyes = eyes_of(viewer);
    if (!eyes)
        return levels;
    static struct aoi_neighbour seen[MAX_NEIGHBOURS];
    size_t count;
    assert_int_equal(aoi_interests(scene.aoi, eyes->aoi_handle, seen, COUNT_OF(seen), &count), 0);
    assert_true(count <= COUNT_OF(seen));
    for (size_t i = 0; i < count; i++)
        levels[seen[i].user] = seen[i].level;
    levels[eyes->slot] = 1;
    return levels;
}

static bool is_within(const uint8_t *levels, const struct world_message *message)
{
    uint32_t slot = message->subject_slot;
    return slot < arrlenu(levels) && levels[slot] && levels[slot] <= message->level;
}

static bool looks_on(const struct viewer *viewer, const uint8_t *levels,
                     const struct world_message *message)
{
    if (message->onlookers == ONLOOKERS_NONE || message->onlookers == ONLOOKERS_WORLD)
        return message->onlookers == ONLOOKERS_WORLD;
    const struct entity_state *subject =
        world_entity(viewer->viewers->world, message->subject_slot);
    if (message->onlookers == ONLOOKERS_SCENE)
        return subject->scene_index == scene_of(viewer);
    bool is_own = viewer->player_id && subject->player_id == viewer->player_id;
    return !is_own && (is_within(viewer->levels, message) || is_within(levels, message));
}

static bool is_addressed(const struct viewer *viewer, const struct world_message *message)
{
    for (size_t i = 0; i < message->addressee_count; i++)
        if (message->addressee_ids[i] == viewer->player_id)
            return true;
    return false;
}

static void expect_message(struct viewer *viewer, const uint8_t *levels,
                           const struct world_message *message)
{
    bool addressed = is_addressed(viewer, message);
    if (!addressed && !looks_on(viewer, levels, message))
        return;
    bool is_others_combat = !addressed && message->topic == TOPIC_COMBAT;
    if (is_others_combat && viewer->blocked)
        return;
    bool is_in_no_scene =
        !viewer->player_id &&
        viewer->blocked_ticks > SYNC_HEARTBEAT_S * viewer->viewers->options.tick_hz;
    if (is_in_no_scene && message->onlookers != ONLOOKERS_WORLD)
        return;

    /* One that came and went while the client was blocked is never introduced. */
    size_t ticks = arrlenu(viewer->frame_sizes);
    bool may_have_lagged = ticks > 0 && viewer->frame_sizes[ticks - 1] == 0;
    bool is_gone = message->subject_slot == NO_SLOT || !levels[message->subject_slot];
    bool has_budget = viewer->player_id && viewer->viewers->options.budget_bytes_s;
    bool may_collapse = (is_others_combat && has_budget) ||
                        (!addressed && message->onlookers == ONLOOKERS_OBSERVERS && is_gone &&
                         (has_budget || may_have_lagged));
    arrput(viewer->expected[message->is_refusal].all,
           ((struct expected_message){hash_of(message->encoded), may_collapse}));
}

void expect_this_tick(struct viewer *viewer)
{
    uint64_t stay = viewer->player_id
                        ? eyes_of(viewer)->serial
                        : (uint64_t)view_of(viewer).generation << 32 | scene_of(viewer);
    if (stay != viewer->stay)
        arrfree(viewer->levels);
    viewer->stay = stay;

    uint8_t *levels = find_levels(viewer);
    size_t count;
    const struct world_message *messages = world_messages(viewer->viewers->world, &count);
    for (size_t i = 0; i < count; i++)
        expect_message(viewer, levels, &messages[i]);
    arrfree(viewer->levels);
    viewer->levels = levels;
}

void check_message_was_expected(struct viewer *viewer, const Sl__Message *message)
{
    uint8_t *packed = allocate_zeroed(sl__message__get_packed_size(message), 1);
    uint64_t hash = hash_of((struct bytes){packed, sl__message__pack(message, packed)});
    free(packed);

    /* Equal messages recur and some may be left out, so several readings can be open at once. */
    struct expected_messages *expected =
        &viewer->expected[message->body_case == SL__MESSAGE__BODY_REFUSAL];
    size_t *readings = NULL;
    for (size_t i = 0; i < arrlenu(expected->readings); i++) {
        for (size_t at = expected->readings[i]; at < arrlenu(expected->all); at++) {
            if (expected->all[at].hash == hash && (!readings || arrlast(readings) <= at))
                arrput(readings, at + 1);
            if (!expected->all[at].may_collapse)
                break;
        }
    }
    if (!readings)
        fail_msg("tick %u: player %u got a message of kind %d out of turn",
                 mirror_tick(viewer->mirror), viewer->player_id, message->body_case);
    arrfree(expected->readings);
    expected->readings = readings;
}

void check_no_message_is_owed(const struct viewer *viewer)
{
    for (size_t kind = 0; kind < COUNT_OF(viewer->expected); kind++) {
        const struct expected_messages *expected = &viewer->expected[kind];
        for (size_t i = arrlast(expected->readings); i < arrlenu(expected->all); i++)
            assert_true(expected->all[i].may_collapse);
    }
}

/* ---- The mirror ---- */

/* NULL when the mirror shows the entity as it should at this level, or else what is wrong. */
static const char *entity_fault(const struct viewer *viewer, const struct entity_state *truth,
                                uint8_t level)
{
    const struct viewers *viewers = viewer->viewers;
    struct mirrored_entity shown;
    if (!mirror_find(viewer->mirror, truth->id, world_tick(viewers->world), &shown))
        return "presence";
    if (shown.level != level || shown.kind != truth->kind)
        return "level or kind";
    if (vec2_distance(shown.position, truth->position) >
        viewers->options.tolerances_m[(level < OVERVIEW ? level : 3) - 1])
        return "position";
    if ((level <= 2 || !viewer->player_id) &&
        (strcmp(shown.name, truth->name) != 0 || shown.look != truth->look))
        return "name or look";
    if (level == 1 && (shown.hp != truth->hp || shown.max_hp != truth->max_hp))
        return "health";
    return find_wrong_value(viewer->mirror, viewers->world, truth, level);
}

void check_frame(struct viewer *viewer, struct bytes body)
{
    const struct world *world = viewer->viewers->world;
    const Sl__Frame *frame = arena_unpack(&viewer->viewers->arena, &sl__frame__descriptor, body);
    assert_non_null(frame);
    for (size_t i = 0; i < frame->n_states; i++) {
        uint32_t slot = world_find_id(world, frame->states[i]->id)->slot;
        assert_true(slot == eyes_of(viewer)->slot ||
                    world_may_see(world, eyes_of(viewer)->slot, slot));
    }
    if (frame->ack)
        viewer->ack = *frame->ack;
}

static void check_features(const struct viewer *viewer)
{
    const struct entity_state *own = eyes_of(viewer);
    uint32_t features = mirror_welcome(viewer->mirror)->features;
    assert_int_equal(features, viewer->player_id ? viewer->viewers->features : 0);
    if (features & SL__FEATURE__FEATURE_SKILLS)
        assert_null(find_wrong_skill(viewer->mirror, viewer->viewers->world, own->slot));
    if (features & SL__FEATURE__FEATURE_PREDICTION) {
        struct vec2 acked = {(float)viewer->ack.x / 1024, (float)viewer->ack.y / 1024};
        assert_near(vec2_distance(acked, own->position), 0, 0.002);
        assert_near(viewer->ack.stride,
                    own->walk_speed_m_s * 1024.0 / viewer->viewers->options.tick_hz, 0.5);
    }
}

static void check_view(const struct viewer *viewer, struct scene_view scene)
{
    const struct entity_state *eyes = eyes_of(viewer);
    const Sl__View *view = mirror_view(viewer->mirror);
    assert_non_null(view);
    assert_int_equal(view->entity_id, eyes ? eyes->id : 0);
    if (!eyes)
        return;
    assert_int_equal(view->n_radii_m, eyes->view.level_count);
    assert_memory_equal(view->radii_m, eyes->view.radii_m, view->n_radii_m * sizeof(float));
    size_t observer_count;
    aoi_observers(scene.aoi, eyes->aoi_handle, NULL, 0, &observer_count);
    assert_int_equal(view->n_observer_ids, viewer->player_id ? 0 : observer_count);
}

/* For something that is wrong at `level`. Only far ones may be, and only for `allowed_ticks`. */
static void note_fault(struct viewer *viewer, uint32_t id, uint8_t level, const char *fault,
                       uint32_t allowed_ticks)
{
    uint32_t tick = world_tick(viewer->viewers->world), ticks = 1;
    for (size_t i = arrlenu(viewer->stale);
         i-- > 0 && viewer->stale[i].tick + allowed_ticks >= tick;)
        ticks += viewer->stale[i].id == id && viewer->stale[i].tick < tick;
    arrput(viewer->stale, ((struct stale_entity){id, tick}));
    if (level == 1 || ticks > allowed_ticks)
        fail_msg("tick %u: player %u has the wrong %s of entity %u, at level %u", tick,
                 viewer->player_id, fault, id, level);
}

void check_mirror_is_true(struct viewer *viewer)
{
    const struct world *world = viewer->viewers->world;
    struct scene_view scene = view_of(viewer);
    assert_string_equal(mirror_scene(viewer->mirror).name, scene.plan->name);
    assert_int_equal(mirror_scene(viewer->mirror).own_id,
                     viewer->player_id ? eyes_of(viewer)->id : 0);
    check_view(viewer, scene);
    check_features(viewer);

    bool is_silent = mirror_tick(viewer->mirror) < world_tick(world);
    uint32_t allowed_ticks = is_silent ? mirror_welcome(viewer->mirror)->batch_ticks : 0;
    for (uint32_t slot = 0; slot < arrlenu(viewer->levels); slot++) {
        uint8_t level = viewer->levels[slot];
        const char *fault = level ? entity_fault(viewer, world_entity(world, slot), level) : NULL;
        if (fault)
            note_fault(viewer, world_entity(world, slot)->id, level, fault, allowed_ticks);
    }
    for (size_t place = 0; place < mirror_entity_count(viewer->mirror); place++) {
        struct mirrored_entity shown = mirror_entity_at(viewer->mirror, place, world_tick(world));
        const struct entity_state *truth = world_find_id(world, shown.id);
        uint8_t level = truth ? viewer->levels[truth->slot] : 0;
        if (level == 0 || (shown.level == 1 && level != 1))
            note_fault(viewer, shown.id, shown.level, "level", allowed_ticks);
    }
}
