#include "study.h"

#include <common/array.h>

const struct mode MODES[MODE_COUNT] = {
    {"broadcast", "full state of everyone", .sends_full_state = true, .sends_whole_scene = true},
    {"aoi", "full state of those in view", .sends_full_state = true},
    {.name = "delta", "only changes, quantised"},
    {.name = "levels", "changes, rarer when far"},
    {.name = "predict", "only what prediction misses"},
};

const char *const BYTE_KINDS[BYTE_KIND_COUNT] = {"movement", "presence", "combat", "chat",
                                                 "framing"};

void study_free(struct study *study)
{
    for (size_t i = 0; i < arrlenu(study->runs); i++)
        free(study->runs[i].outcomes);
    arrfree(study->runs);
    if (study->trace)
        movement_log_free(study->trace);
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

const char *run_name(const struct run *run)
{
    return run->behaviour ? run->behaviour->name : "trace";
}

static void describe_view(const struct run *run, char *text, size_t capacity)
{
    const float *radii_m = run->view.radii_m;
    if (run->view.is_whole_scene || run->takes_view_from_trace) {
        snprintf(text, capacity, "%s",
                 run->view.is_whole_scene ? "everyone in view" : "views from the log");
        return;
    }
    size_t used = 0;
    for (uint32_t i = 0; i < run->view.level_count; i++)
        used += (size_t)snprintf(text + used, capacity - used, "%s%.5g", i ? "/" : "view ",
                                 (double)radii_m[i]);
    snprintf(text + used, capacity - used, " m");
}

char *run_describe(const struct study *study, const struct run *run)
{
    char view[96], monsters[48] = "";
    describe_view(run, view, sizeof view);
    if (run->monsters)
        snprintf(monsters, sizeof monsters, " and %u monsters", run->monsters);
    return format_text("%s%u %s%s on %s%.0f x %.0f m, %s", study->trace ? "up to " : "", run->bots,
                       study->trace ? "clients" : "bots", monsters,
                       study->map_path ? "a map of " : "", (double)run->size_m.x,
                       (double)run->size_m.y, view);
}

struct view view_scaled_to(struct view view, float outer_radius_m)
{
    float earlier_m = view_outer_radius_m(view);
    for (uint32_t i = 0; i < view.level_count; i++)
        view.radii_m[i] = (float)((double)view.radii_m[i] * outer_radius_m / earlier_m);
    return view;
}
