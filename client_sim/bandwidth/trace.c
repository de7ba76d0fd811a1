#include "trace.h"

#include <bots/swarm.h>
#include <common/array.h>

static const float BORDER_M = 1, LEAST_RADIUS_M = 0.1F, MOST_RADIUS_M = 50000;

/* One id of the log. */
struct actor {
    const struct movement *row;      /* at the current step; NULL when it is absent */
    const struct movement *next_row; /* at the step after */
    bool is_in_world;
    struct lab_client *player; /* NULL for an NPC */
    float radius_m;            /* as last set */
};

struct tracer {
    struct trial_server *server;
    const struct movement_log *log;
    struct movement_playback *playback;
    struct actor *actors;
    uint32_t *present_ids, *world_ids; /* growable */
    int64_t step_tick;
    struct movement_step next;
    bool has_next;
    uint32_t server_tick;
};

static bool has_view(const struct movement *row)
{
    return row->radius != 0;
}

static size_t most_viewers_at_once(const struct movement_log *log)
{
    struct movement_playback *playback = movement_playback_start(log);
    size_t most = 0;
    for (struct movement_step step; movement_playback_next(playback, &step);) {
        size_t count = 0;
        for (size_t i = 0; i < step.present_count; i++)
            count += has_view(step.present[i].row);
        most = count > most ? count : most;
    }
    movement_playback_free(playback);
    return most;
}

bool trace_survey(const struct movement_log *log, struct run *run, struct failure *failure)
{
    struct vec2 span_m = {log->upper[0] - log->lower[0], log->upper[1] - log->lower[1]};
    run->size_m = (struct vec2){ceilf(span_m.x + 2 * BORDER_M), ceilf(span_m.y + 2 * BORDER_M)};
    if (!(fmaxf(run->size_m.x, run->size_m.y) <= TESTBED_MAX_SIDE_M))
        return failed(failure,
                      "it spans %g x %g m, and a scene at most %d m; if its unit is not the "
                      "metre, say so with --scale",
                      (double)span_m.x, (double)span_m.y, TESTBED_MAX_SIDE_M);
    size_t viewers = most_viewers_at_once(log);
    if (viewers == 0)
        return failed(failure, "every radius is 0, so there is no client to measure");
    if (viewers > MAX_BOTS)
        return failed(failure, "it has %zu ids with a view at once, and the limit is %d", viewers,
                      MAX_BOTS);
    run->bots = (uint32_t)viewers;
    return true;
}

/* In doubles, since the ends of a log may lie further apart than an int64_t holds. */
static double ticks_since_start(const struct movement_log *log, int64_t tick)
{
    return (double)tick - (double)log->rows[0].tick;
}

double trace_length_ticks(const struct movement_log *log, uint32_t tick_hz)
{
    return floor(ticks_since_start(log, log->rows[log->row_count - 1].tick) * tick_hz /
                 log->options.ticks_per_s);
}

static void read_next_step(struct tracer *tracer)
{
    tracer->has_next = movement_playback_next(tracer->playback, &tracer->next);
    for (size_t i = 0; tracer->has_next && i < tracer->next.present_count; i++)
        tracer->actors[tracer->next.present[i].row->id].next_row = tracer->next.present[i].row;
}

static void advance_a_step(struct tracer *tracer)
{
    for (size_t i = 0; i < arrlenu(tracer->present_ids); i++)
        tracer->actors[tracer->present_ids[i]].row = NULL;
    arrclear(tracer->present_ids);
    for (size_t i = 0; i < tracer->next.present_count; i++) {
        const struct movement *row = tracer->next.present[i].row;
        tracer->actors[row->id].row = row;
        tracer->actors[row->id].next_row = NULL;
        arrput(tracer->present_ids, row->id);
    }
    tracer->step_tick = tracer->next.tick;
    read_next_step(tracer);
}

struct tracer *tracer_create(struct trial_server *server)
{
    struct tracer *tracer = allocate_zeroed(1, sizeof *tracer);
    tracer->server = server;
    tracer->log = server->study->trace;
    tracer->playback = movement_playback_start(tracer->log);
    tracer->actors = allocate_zeroed(tracer->log->id_count, sizeof *tracer->actors);
    read_next_step(tracer);
    return tracer;
}

void tracer_destroy(struct tracer *tracer)
{
    if (!tracer)
        return;
    movement_playback_free(tracer->playback);
    free(tracer->actors);
    arrfree(tracer->present_ids);
    arrfree(tracer->world_ids);
    free(tracer);
}

static struct vec2 scene_position(const struct tracer *tracer, const struct movement *row)
{
    return (struct vec2){row->x - tracer->log->lower[0] + BORDER_M,
                         row->y - tracer->log->lower[1] + BORDER_M};
}

static struct vec2 position_at(const struct tracer *tracer, const struct actor *actor, double now)
{
    struct vec2 from = scene_position(tracer, actor->row);
    if (!actor->next_row)
        return from;
    double start = ticks_since_start(tracer->log, tracer->step_tick);
    double share = (now - start) / (ticks_since_start(tracer->log, tracer->next.tick) - start);
    struct vec2 way = vec2_subtract(scene_position(tracer, actor->next_row), from);
    return vec2_add(from, vec2_scale(way, (float)share));
}

struct name {
    char text[24];
};

/* Like a bot's, so that its enters cost what a bot's do. The log's own may be no valid name. */
static struct name name_of(uint32_t id, bool is_player)
{
    struct name name;
    snprintf(name.text, sizeof name.text, "%s%u", is_player ? "bot" : "npc", id + 1);
    return name;
}

/* Gaining or losing a view makes it another kind of entity. */
static bool dismiss_the_absent(struct tracer *tracer, struct failure *failure)
{
    for (size_t i = 0; i < arrlenu(tracer->world_ids); i++) {
        uint32_t id = tracer->world_ids[i];
        struct actor *actor = &tracer->actors[id];
        if (actor->row && has_view(actor->row) == (actor->player != NULL))
            continue;
        if (!actor->player)
            testbed_remove(&tracer->server->testbed, name_of(id, false).text);
        else if (!trial_server_leave(tracer->server, actor->player, failure))
            return false;
        actor->is_in_world = false;
        actor->player = NULL;
    }
    arrclear(tracer->world_ids);
    return true;
}

static void update_view(struct tracer *tracer, struct actor *actor, bool has_arrived)
{
    const struct run *run = tracer->server->run;
    float radius_m = run->view_source == VIEW_OF_TRACE && actor->row->radius > 0
                         ? fminf(fmaxf(actor->row->radius, LEAST_RADIUS_M), MOST_RADIUS_M)
                         : view_outer_radius_m(run->view);
    if (has_arrived || radius_m != actor->radius_m)
        trial_server_set_view(tracer->server, actor->player, view_scaled_to(run->view, radius_m));
    actor->radius_m = radius_m;
}

static bool direct_actor(struct tracer *tracer, uint32_t id, double now, struct failure *failure)
{
    struct actor *actor = &tracer->actors[id];
    struct testbed *testbed = &tracer->server->testbed;
    struct name name = name_of(id, has_view(actor->row));
    struct vec2 position = position_at(tracer, actor, now);
    if (actor->is_in_world) {
        testbed_step(testbed, name.text, position);
    } else if (has_view(actor->row)) {
        actor->player = trial_server_join(tracer->server, name.text, failure);
        if (!actor->player)
            return false;
        testbed_teleport(testbed, name.text, position);
    } else {
        testbed_spawn_npc(testbed, name.text, position);
    }
    if (actor->player)
        update_view(tracer, actor, !actor->is_in_world);
    actor->is_in_world = true;
    arrput(tracer->world_ids, id);
    return true;
}

bool tracer_direct(struct tracer *tracer, struct failure *failure)
{
    double now =
        tracer->server_tick++ * tracer->log->options.ticks_per_s / tracer->server->study->tick_hz;
    while (tracer->has_next && ticks_since_start(tracer->log, tracer->next.tick) <= now)
        advance_a_step(tracer);
    bool directed = dismiss_the_absent(tracer, failure);
    for (size_t i = 0; directed && i < arrlenu(tracer->present_ids); i++)
        directed = direct_actor(tracer, tracer->present_ids[i], now, failure);
    return directed;
}
