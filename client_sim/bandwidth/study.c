#include "study.h"

#include <bots/portal_map.h>
#include <common/array.h>

/* When every client is sent the whole scene, decoding it in all of them takes minutes. */
enum {
    MAX_DECODED_STATES_PER_TICK = 50000,
    MIN_DECODING_CLIENTS = 10
};

#define SECONDS_PER_MONTH (30 * 24 * 3600.0)

const struct mode MODES[MODE_COUNT] = {
    {"broadcast", "full state of everyone", .sends_full_state = true, .sends_whole_scene = true},
    {"aoi", "full state of those in view", .sends_full_state = true},
    {.name = "delta", "only changes, quantised"},
    {.name = "levels", "changes, rarer when far"},
    {.name = "predict", "only what prediction misses"},
    {"batched", "the same, in fewer packets", .delays_far_news = true},
};

const char *const BYTE_KINDS[BYTE_KIND_COUNT] = {"movement",   "presence",  "combat", "chat",
                                                 "properties", "own_state", "framing"};

void study_free(struct study *study)
{
    for (size_t i = 0; i < arrlenu(study->runs); i++)
        free(study->runs[i].outcomes);
    arrfree(study->runs);
    if (study->trace)
        movement_log_free(study->trace);
    if (study->journal)
        playback_close(study->journal);
    else
        content_free(study->world);
    free(study->journal);
    portal_map_free(study->portals);
}

bool study_is_sound(const struct study *study)
{
    for (size_t i = 0; i < arrlenu(study->runs); i++) {
        const struct outcome *outcomes = study->runs[i].outcomes;
        for (size_t m = 0; m < study->mode_count; m++)
            if (outcomes[m].violations || outcomes[m].movement_hash != outcomes[0].movement_hash)
                return false;
    }
    return true;
}

const struct outcome *outcome_named(const struct study *study, const struct run *run,
                                    const char *mode_name)
{
    for (size_t i = 0; i < study->mode_count; i++)
        if (strcmp(study->modes[i]->name, mode_name) == 0)
            return &run->outcomes[i];
    return NULL;
}

const char *study_recorded_mode(const struct study *study)
{
    return study->journal && *study->journal->header.sync.mode ? study->journal->header.sync.mode
                                                               : NULL;
}

const char *run_name(const struct study *study, const struct run *run)
{
    if (run->behaviour)
        return run->behaviour->name;
    return study->journal ? "journal" : "trace";
}

static void describe_view(const struct run *run, char *text, size_t capacity)
{
    static const char *const sources[] = {[VIEW_WHOLE_SCENE] = "everyone in view",
                                          [VIEW_OF_TRACE] = "views from the log",
                                          [VIEW_OF_WORLD] = "the world's own views"};
    if (run->view_source != VIEW_GIVEN) {
        snprintf(text, capacity, "%s", sources[run->view_source]);
        return;
    }
    size_t used = 0;
    for (uint32_t i = 0; i < run->view.level_count; i++)
        used += (size_t)snprintf(text + used, capacity - used, "%s%g", i ? "/" : "view ",
                                 round((double)run->view.radii_m[i] * 10) / 10);
    snprintf(text + used, capacity - used, " m");
}

char *run_describe(const struct study *study, const struct run *run)
{
    char view[96], ground[64], monsters[48] = "";
    describe_view(run, view, sizeof view);
    if (run->monsters)
        snprintf(monsters, sizeof monsters, " and %u monsters", run->monsters);
    if (study->world && study->world->scene_count > 1)
        snprintf(ground, sizeof ground, "in a world of %zu scenes", study->world->scene_count);
    else
        snprintf(ground, sizeof ground, "on %s%.0f x %.0f m", study->map_path ? "a map of " : "",
                 (double)run->size_m.x, (double)run->size_m.y);
    return format_text("%s%u %s%s %s, %s", run->behaviour ? "" : "up to ", run->bots,
                       run->behaviour ? "bots" : "clients", monsters, ground, view);
}

struct vec2 run_scene_size_m(const struct study *study, const struct run *run, uint32_t plan_index)
{
    if (!study->world)
        return run->size_m;
    const struct ground *ground = &study->world->scenes[plan_index].ground;
    return (struct vec2){ground->width_m, ground->height_m};
}

uint32_t run_level_count(const struct study *study, const struct run *run)
{
    uint32_t most = run->view.level_count;
    for (size_t i = 0; run->view_source == VIEW_OF_WORLD && i < study->world->scene_count; i++) {
        if (study->world->scenes[i].view.level_count > most)
            most = study->world->scenes[i].view.level_count;
    }
    return most;
}

uint32_t run_max_decoders(const struct study *study, const struct run *run, const struct mode *mode)
{
    if (study->decodes_all || !mode->sends_full_state ||
        !(mode->sends_whole_scene || run->view_source == VIEW_WHOLE_SCENE))
        return UINT32_MAX;
    uint32_t affordable = MAX_DECODED_STATES_PER_TICK / (run->bots + run->monsters);
    return affordable > MIN_DECODING_CLIENTS ? affordable : MIN_DECODING_CLIENTS;
}

double monthly_tb(const struct study *study, const struct outcome *outcome)
{
    return outcome->down.wire * study->players * SECONDS_PER_MONTH / 1e12;
}

double monthly_cost(const struct study *study, const struct outcome *outcome)
{
    return monthly_tb(study, outcome) * 1000 * study->price_per_gb;
}

struct view_radii view_scaled_to(struct view_radii view, float outer_radius_m)
{
    float earlier_m = view_outer_radius_m(view);
    for (uint32_t i = 0; i < view.level_count; i++)
        view.radii_m[i] = (float)((double)view.radii_m[i] * outer_radius_m / earlier_m);
    return view;
}
