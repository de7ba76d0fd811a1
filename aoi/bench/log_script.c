#include "log_script.h"

#include <assert.h>

#include <common/array.h>

struct actor {
    struct aoi_vec position;
    struct aoi_view view; /* a radius of 0 stands for none */
};

struct replay {
    struct script script;
    struct log_views views;
    struct movement_playback *playback;
    int64_t tick;
    struct actor *actors; /* by id */
    struct change *changes;
};

static void emit(struct replay *replay, enum change_kind kind, uint32_t id)
{
    const struct actor *actor = &replay->actors[id];
    struct change change = {kind, id, actor->position,
                            actor->view.radii[0] > 0 ? &actor->view : NULL};
    arrput(replay->changes, change);
}

/* Only what differs is a change, as in a server, where nobody reports standing still. */
static void follow(struct replay *replay, const struct presence *presence)
{
    const struct movement *row = presence->row;
    struct actor *actor = &replay->actors[row->id], old = *actor;
    float radius = row->radius < 0 ? replay->views.radius : row->radius;
    *actor =
        (struct actor){{row->x, row->y, row->z}, aoi_circle_view(radius, replay->views.margin)};
    if (presence->arrived) {
        emit(replay, CHANGE_ADD, row->id);
        return;
    }
    if (row->x != old.position.x || row->y != old.position.y || row->z != old.position.z)
        emit(replay, CHANGE_MOVE, row->id);
    if (radius != old.view.radii[0])
        emit(replay, CHANGE_VIEW, row->id);
}

static struct step next(struct script *script)
{
    struct replay *replay = (struct replay *)script;
    struct movement_step tick;
    bool has_more = movement_playback_next(replay->playback, &tick);
    assert(has_more);
    replay->tick = tick.tick;
    arrclear(replay->changes);
    for (size_t i = 0; i < tick.left_count; i++)
        emit(replay, CHANGE_REMOVE, tick.left[i]);
    for (size_t i = 0; i < tick.present_count; i++)
        follow(replay, &tick.present[i]);
    return (struct step){
        .kind = STEP_BATCH, .count = arrlenu(replay->changes), .changes = replay->changes};
}

static void destroy(struct script *script)
{
    struct replay *replay = (struct replay *)script;
    movement_playback_free(replay->playback);
    free(replay->actors);
    arrfree(replay->changes);
    free(replay);
}

struct script *log_script(const struct movement_log *log, struct log_views views)
{
    struct arena arena = {
        .id_count = (uint32_t)log->id_count,
        .dimensions = log->has_z ? 3 : 2,
        .lower = {log->lower[0], log->lower[1], log->lower[2]},
        .upper = {log->upper[0], log->upper[1], log->upper[2]},
    };
    struct replay *replay = allocate_zeroed(1, sizeof *replay);
    *replay = (struct replay){
        .script = {.arena = arena, .step_count = log->tick_count, .next = next, .destroy = destroy},
        .views = views,
        .playback = movement_playback_start(log),
        .actors = allocate_zeroed(log->id_count, sizeof *replay->actors),
    };
    return &replay->script;
}

int64_t log_script_tick(const struct script *script)
{
    return ((const struct replay *)script)->tick;
}
