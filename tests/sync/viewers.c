#include "viewers.h"

#include <common/array.h>

struct sync_options usual_options(const char *mode, uint32_t budget_bytes_s)
{
    return (struct sync_options){mode, 10, budget_bytes_s, .tolerances_m = {0.1F, 0.5F, 2}};
}

struct viewers *viewers_create(const struct world *world, struct sync_options options)
{
    struct viewers *viewers = allocate_zeroed(1, sizeof *viewers);
    viewers->world = world;
    viewers->options = options;
    viewers->sync = sync_create(world, &viewers->options);
    viewers->arena.max_bytes = 64 << 20;
    return viewers;
}

void viewers_destroy(struct viewers *viewers)
{
    for (size_t count = arrlenu(viewers->all); count > 0; count--)
        viewers_remove(viewers, viewers->all[count - 1]);
    arrfree(viewers->all);
    sync_destroy(viewers->sync);
    arena_free(&viewers->arena);
    free(viewers);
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
    if (message->body_case == SL__MESSAGE__BODY_DAMAGE &&
        (message->damage->subject_id == own_id || message->damage->source_id == own_id)) {
        viewer->own_hit_count++;
        viewer->own_damage += message->damage->amount;
    }
    if (message->body_case == SL__MESSAGE__BODY_REFUSAL)
        viewer->busy_refusal_count += message->refusal->cause == SL__REFUSAL__CAUSE__RECEIVER_BUSY;
    if (!viewer->viewers->skips_truth)
        check_message_was_expected(viewer, message);
}

static void on_event(void *context, const struct sl_event *event)
{
    struct sl_combat_summary *sum = &((struct viewer *)context)->summary;
    if (event->type != SL_EVENT_COMBAT_SUMMARY)
        return;
    sum->message_count += event->combat_summary.message_count;
    sum->kill_count += event->combat_summary.kill_count;
    sum->damage_dealt += event->combat_summary.damage_dealt;
    sum->damage_taken += event->combat_summary.damage_taken;
}

struct viewer *viewers_add(struct viewers *viewers, uint32_t player_id)
{
    struct viewer *viewer = allocate_zeroed(1, sizeof *viewer);
    viewer->viewers = viewers;
    viewer->player_id = player_id;
    viewer->client =
        player_id ? sync_add_player(viewers->sync, player_id) : sync_add_spectator(viewers->sync);
    sync_set_features(viewer->client, viewers->features);
    viewer->mirror = mirror_create(
        &(struct mirror_listener){viewer, on_enter, on_leave, on_message, .event = on_event});
    for (size_t i = 0; i < COUNT_OF(viewer->expected); i++)
        arrput(viewer->expected[i].readings, 0);
    arrput(viewers->all, viewer);
    return viewer;
}

void viewers_remove(struct viewers *viewers, struct viewer *viewer)
{
    for (size_t i = arrlenu(viewers->all); i-- > 0;) {
        if (viewers->all[i] == viewer) {
            arrdelswap(viewers->all, i);
            break;
        }
    }
    sync_remove_client(viewers->sync, viewer->client);
    mirror_destroy(viewer->mirror);
    arrfree(viewer->frame_sizes);
    for (size_t i = 0; i < COUNT_OF(viewer->expected); i++) {
        arrfree(viewer->expected[i].all);
        arrfree(viewer->expected[i].readings);
    }
    arrfree(viewer->stale);
    arrfree(viewer->levels);
    free(viewer);
}

struct viewer *viewers_find(const struct viewers *viewers, uint32_t player_id)
{
    for (size_t i = 0; i < arrlenu(viewers->all); i++)
        if (viewers->all[i]->player_id == player_id)
            return viewers->all[i];
    return NULL;
}

static void check_budget(const struct viewer *viewer, uint32_t budget_bytes_s)
{
    size_t count = arrlenu(viewer->frame_sizes), bytes = 0;
    for (size_t back = 1; back <= viewer->viewers->options.tick_hz + 1 && back <= count; back++)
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
    if (!viewer->viewers->skips_truth)
        check_frame(viewer, body);
    mirror_apply(viewer->mirror, body, &viewer->viewers->arena);
    if (mirror_violation_count(viewer->mirror))
        fail_msg("player %u: %s", viewer->player_id, mirror_first_violation(viewer->mirror));
}

static void serve(struct viewers *viewers, struct viewer *viewer)
{
    if (!viewers->skips_truth)
        expect_this_tick(viewer);
    struct bytes stream = sync_frame(viewers->sync, viewer->client);
    viewers->received_bytes += stream.size;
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
    if (!may_lag && !viewers->skips_truth) {
        check_mirror_is_true(viewer);
        check_no_message_is_owed(viewer);
    }
}

void viewers_serve(struct viewers *viewers)
{
    for (size_t i = 0; i < arrlenu(viewers->all); i++) {
        struct viewer *viewer = viewers->all[i];
        sync_set_blocked(viewer->client, viewer->blocked);
        viewer->blocked_ticks = viewer->blocked ? viewer->blocked_ticks + 1 : 0;
        if (!viewer->player_id)
            assert_true(
                sync_watch(viewers->sync, viewer->client, viewer->plan_index, viewer->focus_id));
    }
    sync_build_frames(viewers->sync, viewers->overloaded);
    for (size_t i = 0; i < arrlenu(viewers->all); i++)
        serve(viewers, viewers->all[i]);
}

double viewers_counter(const struct viewers *viewers, const char *name, const char *label)
{
    struct counter *counters = NULL;
    sync_report(viewers->sync, &counters);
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
