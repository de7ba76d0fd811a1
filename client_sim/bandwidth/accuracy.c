#include "accuracy.h"

#include <bots/audit.h>
#include <common/array.h>
#include <common/log.h>

static void watch_budget(struct accuracy *accuracy, struct viewer *viewer, uint32_t tick)
{
    uint64_t *second_ago = &viewer->received_by_tick[tick % accuracy->study->tick_hz];
    uint64_t received = viewer->traffic.received_bytes;
    if (received - *second_ago > accuracy->outcome->peak_bytes_in_1_s)
        accuracy->outcome->peak_bytes_in_1_s = received - *second_ago;
    *second_ago = received;
}

/* One who has moved out of the outer radius may rightly never be mentioned. */
static bool is_still_unlearnt(const struct snapshot *truth, const struct mirror *mirror,
                              uint32_t id)
{
    uint32_t own_id = mirror_scene(mirror).own_id;
    const struct snapshot_scene *scene = snapshot_scene_of(truth, own_id);
    const struct sighting *other = snapshot_find(truth, scene, id);
    const Sl__View *view = mirror_view(mirror);
    if (!other || mirror_find(mirror, id, truth->tick, &(struct mirrored_entity){0}))
        return false;
    return !view || !view->n_radii_m ||
           vec2_distance(snapshot_find(truth, scene, own_id)->position, other->position) <=
               view->radii_m[view->n_radii_m - 1] + view->margin_m;
}

/* Returns whether it has learnt of everyone. */
static bool watch_learning(const struct snapshot *truth, struct viewer *viewer)
{
    for (size_t i = arrlenu(viewer->unlearnt_ids); i-- > 0;)
        if (!is_still_unlearnt(truth, viewer->mirror, viewer->unlearnt_ids[i]))
            arrdelswap(viewer->unlearnt_ids, i);
    return arrlenu(viewer->unlearnt_ids) == 0;
}

static void watch_pressure(struct accuracy *accuracy, struct viewer **viewers,
                           const struct snapshot *truth)
{
    bool all_have_learnt = true;
    for (size_t i = 0; i < arrlenu(viewers); i++) {
        watch_budget(accuracy, viewers[i], truth->tick);
        all_have_learnt &= watch_learning(truth, viewers[i]);
    }
    if (!accuracy->first_tick)
        accuracy->first_tick = truth->tick;
    if (!accuracy->outcome->learnt_everyone)
        accuracy->outcome->learning_s =
            (double)(truth->tick - accuracy->first_tick) / accuracy->study->tick_hz;
    accuracy->outcome->learnt_everyone = all_have_learnt;
}

/* Indexes this client's lapses by id. A new mark tells them from those of the client before. */
static void recall_lapses(struct accuracy *accuracy, struct viewer *viewer,
                          const struct snapshot *truth)
{
    accuracy->mark++;
    while (arrlenu(accuracy->lapse_of_id) < arrlenu(truth->place_of_id))
        arrput(accuracy->lapse_of_id, (struct lapse_mark){0});
    for (size_t i = 0; i < arrlenu(viewer->lapses); i++)
        accuracy->lapse_of_id[viewer->lapses[i].id] =
            (struct lapse_mark){accuracy->mark, viewer->lapses[i].since_tick};
    arrclear(viewer->lapses);
}

static void note_lapse(struct accuracy *accuracy, struct viewer *viewer, uint32_t id, uint32_t tick)
{
    struct lapse_mark earlier = accuracy->lapse_of_id[id];
    struct lapse lapse = {id, earlier.mark == accuracy->mark ? earlier.since_tick : tick};
    arrput(viewer->lapses, lapse);
    if (tick - lapse.since_tick >= accuracy->longest_lapse_ticks)
        accuracy->longest_lapse_ticks = tick - lapse.since_tick + 1;
}

static void compare_with_truth(struct accuracy *accuracy, struct viewer *viewer,
                               const struct snapshot *truth, bool is_measuring)
{
    const struct mirror *mirror = viewer->mirror;
    const struct snapshot_scene *scene = snapshot_scene_of(truth, mirror_scene(mirror).own_id);
    size_t count = mirror_entity_count(mirror);
    if (is_measuring && count) {
        accuracy->mirror_ticks++;
        accuracy->visible_sum += count - 1;
    }
    recall_lapses(accuracy, viewer, truth);
    for (size_t i = 0; i < count; i++) {
        struct mirrored_entity shown = mirror_entity_at(mirror, i, truth->tick);
        const struct sighting *real = snapshot_find(truth, scene, shown.id);
        if (!real)
            continue;
        float error_m = vec2_distance(shown.position, real->position);
        if (is_measuring)
            level_error_add(&accuracy->outcome->errors[shown.level - 1], error_m);
        if ((shown.level == 1 || !accuracy->mode->delays_far_news) &&
            error_m > mirror_tolerance_m(mirror, shown.level) + audit_slack_m(real->position))
            note_lapse(accuracy, viewer, shown.id, truth->tick);
    }
}

void accuracy_read(struct accuracy *accuracy, struct viewer **viewers, const struct snapshot *truth,
                   bool is_measuring)
{
    watch_pressure(accuracy, viewers, truth);
    for (size_t i = 0; i < arrlenu(viewers); i++)
        if (viewers[i]->decodes && (is_measuring || accuracy->study->budget_bytes_s))
            compare_with_truth(accuracy, viewers[i], truth, is_measuring);
}

void accuracy_finish(struct accuracy *accuracy)
{
    const struct study *study = accuracy->study;
    struct outcome *outcome = accuracy->outcome;
    if (accuracy->mirror_ticks)
        outcome->mean_visible = (double)accuracy->visible_sum / (double)accuracy->mirror_ticks;
    outcome->longest_lapse_s = (double)accuracy->longest_lapse_ticks / study->tick_hz;
    if (accuracy->longest_lapse_ticks && !study->budget_bytes_s) {
        log_error("an entity was outside its tolerance, with no budget to excuse it");
        outcome->violations++;
    }
    arrfree(accuracy->lapse_of_id);
}
