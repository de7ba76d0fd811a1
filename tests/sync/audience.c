#include "audience.h"

#include <common/array.h>

struct sync_options usual_options(const char *mode, uint32_t budget_bytes_s)
{
    return (struct sync_options){mode, 10, budget_bytes_s, {0.1F, 0.5F, 2}};
}

struct audience *audience_create(const struct world *world, struct sync_options options)
{
    struct audience *audience = allocate_zeroed(1, sizeof *audience);
    audience->world = world;
    audience->options = options;
    audience->sync = sync_create(world, &audience->options);
    audience->arena.max_bytes = 64 << 20;
    return audience;
}

void audience_destroy(struct audience *audience)
{
    for (size_t count = arrlenu(audience->viewers); count > 0; count--)
        audience_remove(audience, audience->viewers[count - 1]);
    arrfree(audience->viewers);
    sync_destroy(audience->sync);
    arena_free(&audience->arena);
    free(audience);
}

static void on_enter(void *context, uint32_t id)
{
    (void)id;
    ((struct viewer *)context)->enter_count++;
}

static void on_leave(void *context, uint32_t id)
{
    (void)id;
    ((struct viewer *)context)->leave_count++;
}

static void on_message(void *context, const Sl__Message *message)
{
    struct viewer *viewer = context;
    viewer->message_counts[message->body_case]++;
    uint32_t own_id = mirror_scene(viewer->mirror).own_id;
    if (message->body_case == SL__MESSAGE__BODY_DAMAGE)
        viewer->own_hit_count +=
            message->damage->subject_id == own_id || message->damage->source_id == own_id;
    if (!viewer->audience->skips_truth)
        check_message_was_expected(viewer, message);
}

struct viewer *audience_add(struct audience *audience, uint32_t player_id)
{
    struct viewer *viewer = allocate_zeroed(1, sizeof *viewer);
    viewer->audience = audience;
    viewer->player_id = player_id;
    viewer->client =
        player_id ? sync_add_player(audience->sync, player_id) : sync_add_spectator(audience->sync);
    viewer->mirror =
        mirror_create(&(struct mirror_listener){viewer, on_enter, on_leave, .message = on_message});
    arrput(viewer->readings, 0);
    arrput(audience->viewers, viewer);
    return viewer;
}

void audience_remove(struct audience *audience, struct viewer *viewer)
{
    for (size_t i = arrlenu(audience->viewers); i-- > 0;) {
        if (audience->viewers[i] == viewer) {
            arrdelswap(audience->viewers, i);
            break;
        }
    }
    sync_remove_client(audience->sync, viewer->client);
    mirror_destroy(viewer->mirror);
    arrfree(viewer->frame_sizes);
    arrfree(viewer->expected);
    arrfree(viewer->readings);
    arrfree(viewer->levels);
    free(viewer);
}

struct viewer *audience_find(const struct audience *audience, uint32_t player_id)
{
    for (size_t i = 0; i < arrlenu(audience->viewers); i++)
        if (audience->viewers[i]->player_id == player_id)
            return audience->viewers[i];
    return NULL;
}

static void check_budget(const struct viewer *viewer, uint32_t budget_bytes_s)
{
    size_t count = arrlenu(viewer->frame_sizes), bytes = 0;
    for (size_t back = 1; back <= viewer->audience->options.tick_hz + 1 && back <= count; back++)
        bytes += viewer->frame_sizes[count - back];
    if (bytes > budget_bytes_s)
        fail_msg("%zu bytes in a second, with a budget of %u", bytes, budget_bytes_s);
}

static void receive(struct viewer *viewer, struct bytes stream)
{
    assert_false(viewer->blocked);
    struct bytes body;
    assert_int_equal(frame_take(&stream, MAX_SERVER_FRAME_BYTES, &body), FRAME_READY);
    assert_int_equal(stream.size, 0);
    mirror_apply(viewer->mirror, body, &viewer->audience->arena);
    if (mirror_violation_count(viewer->mirror))
        fail_msg("player %u: %s", viewer->player_id, mirror_first_violation(viewer->mirror));
}

static void serve(struct audience *audience, struct viewer *viewer)
{
    if (!audience->skips_truth)
        expect_this_tick(viewer);
    struct bytes stream = sync_frame(audience->sync, viewer->client);
    audience->received_bytes += stream.size;
    arrput(viewer->frame_sizes, (uint32_t)stream.size);
    if (stream.size)
        receive(viewer, stream);

    const Sl__Welcome *welcome = mirror_welcome(viewer->mirror);
    if (!welcome)
        return;
    if (welcome->budget_bytes_s)
        check_budget(viewer, welcome->budget_bytes_s);

    /* With no frame, a client on a budget cannot know whether the server is saving up. */
    bool may_lag = viewer->blocked || mirror_is_behind(viewer->mirror) ||
                   (welcome->budget_bytes_s && stream.size == 0);
    if (!may_lag && !audience->skips_truth) {
        check_mirror_is_true(viewer);
        check_no_message_is_owed(viewer);
    }
}

void audience_serve(struct audience *audience)
{
    for (size_t i = 0; i < arrlenu(audience->viewers); i++) {
        struct viewer *viewer = audience->viewers[i];
        sync_set_blocked(viewer->client, viewer->blocked);
        viewer->blocked_ticks = viewer->blocked ? viewer->blocked_ticks + 1 : 0;
        if (!viewer->player_id)
            assert_true(
                sync_watch(audience->sync, viewer->client, viewer->scene_index, viewer->focus_id));
    }
    sync_build_frames(audience->sync, audience->overloaded);
    for (size_t i = 0; i < arrlenu(audience->viewers); i++)
        serve(audience, audience->viewers[i]);
}

double audience_counter(const struct audience *audience, const char *name, const char *label)
{
    struct counter *counters = NULL;
    sync_report(audience->sync, &counters);
    double sum = 0;
    size_t rows = 0;
    for (size_t i = 0; i < arrlenu(counters); i++) {
        if (strcmp(counters[i].name, name) != 0 || (label && strcmp(counters[i].label, label) != 0))
            continue;
        assert_true(counters[i].value < 1e15); /* as it would be after going below zero */
        sum += counters[i].value;
        rows++;
    }
    arrfree(counters);
    assert_true(rows > 0);
    return sum;
}
