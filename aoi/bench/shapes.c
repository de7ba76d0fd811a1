/* aoi_bench shapes: makes worlds from a seeded mix of awkward traits, and races grid against the
 * other indexes on each, to find cliffs that no workload was written for. */
#include <math.h>

#include <common/array.h>
#include <common/cli.h>
#include <common/figures.h>
#include <common/random.h>

#include "commands.h"
#include "report.h"
#include "trials.h"

static const double MOST_SLOWDOWN = 2;

enum {
    SHAPE_TICKS = 8,
    DESCRIPTION_BYTES = 320
};

struct settings {
    uint32_t first, count, entity_count;
    uint64_t seed;
    struct trials trials;
};

static struct settings parse_settings(int argc, char **argv)
{
    struct settings settings = {
        .first = 1,
        .count = 40,
        .entity_count = 4000,
        .seed = 1,
        .trials = {.indexes = "all", .thread_count = 1, .rules = {.budget_s = 1, .timeout_s = 1}},
    };
    const struct cli_option options[] = {
        {"count", "N", "How many shapes to try", .count = &settings.count, .least = 1,
         .most = 1000000},
        {"first", "N", "The number of the first", .count = &settings.first, .least = 1,
         .most = 1000000000},
        {"entities", "N", "The most entities in a shape", .count = &settings.entity_count,
         .least = 100, .most = 1000000},
        {"seed", "N", "Seeds the shapes", .seed = &settings.seed},
        TRIALS_CLI_OPTIONS(settings.trials),
    };
    const struct cli_command command = {
        .usage = "aoi_bench shapes [options]",
        .summary = "Races grid against the other indexes on random worlds: with giant views, "
                   "parked pools,\ntowns, corridors, crowds and jumps.",
        .options = options,
        .option_count = COUNT_OF(options),
    };
    cli_parse(&command, argc, argv);
    return settings;
}

/* Every order of magnitude is as likely. */
static float any_size(struct rng *rng, float least, float most)
{
    return least * powf(most / least, rng_between(rng, 0, 1));
}

static float one_time_in(struct rng *rng, uint32_t times, float least, float most)
{
    return rng_below(rng, times) == 0 ? any_size(rng, least, most) : 0;
}

static void draw_land(struct rng *rng, float radius, struct workload *shape)
{
    float seen = any_size(rng, 1, 200);
    float side = radius * sqrtf((float)(shape->entity_count - shape->parked_count) * 3.14F / seen);
    shape->size = (struct aoi_vec){side, side, 0};
    uint32_t kind = rng_below(rng, 5);
    if (kind == 0) {
        shape->size.z = any_size(rng, radius / 4, 8 * radius);
    } else if (kind == 1) {
        shape->size = (struct aoi_vec){radius, side * side / radius, 0};
    } else if (kind == 2) {
        shape->town_count = (uint32_t)any_size(rng, 2, 30);
        shape->town_side = side / sqrtf((float)shape->town_count);
        shape->size = (struct aoi_vec){1000 * side, 1000 * side, 0};
    }
}

static void draw_views(struct rng *rng, float radius, struct workload *shape)
{
    const struct aoi_view views[] = {
        aoi_circle_view(radius, 0),
        {.level_count = 3, .radii = {radius * 0.4F, radius * 0.75F, radius}, .margin = radius / 16},
        aoi_box_view((struct aoi_vec){radius, radius / 2, radius}, radius / 16),
        aoi_circle_view(radius / any_size(rng, 2, 50), 0),
    };
    size_t kind = rng_below(rng, COUNT_OF(views));
    shape->view = views[kind];
    shape->most_radius = kind == 3 ? radius : 0;
    shape->giant_count = (uint32_t)one_time_in(rng, 2, 1, 100);
    shape->giant_radius = radius * any_size(rng, 3, 100);
    shape->view_change_share = one_time_in(rng, 4, 0.001F, 0.1F);
}

static struct workload draw_shape(const struct settings *settings, uint32_t number)
{
    struct rng rng = rng_seeded(settings->seed, number);
    float count = (float)settings->entity_count * any_size(&rng, 0.2F, 1);
    float radius = any_size(&rng, 5, 200);
    struct workload shape = {.name = "shape",
                             .kind = STEP_BATCH,
                             .step_count = SHAPE_TICKS,
                             .entity_count = (uint32_t)count};
    shape.blind_count =
        rng_below(&rng, 2) ? (uint32_t)(count * (1 - any_size(&rng, 0.05F, 0.9F))) : 0;
    shape.parked_count = (uint32_t)((float)shape.blind_count * one_time_in(&rng, 2, 0.3F, 1));
    draw_land(&rng, radius, &shape);
    draw_views(&rng, radius, &shape);
    shape.moving_share = fminf(any_size(&rng, 0.005F, 4), 1);
    shape.blind_moving_share = fminf(one_time_in(&rng, 2, 0.005F, 4), 1);
    shape.stride = radius * any_size(&rng, 0.002F, 0.7F);
    shape.jumping_share = one_time_in(&rng, 3, 0.001F, 1);
    return shape;
}

static void describe(const struct workload *shape, char text[DESCRIPTION_BYTES])
{
    const struct aoi_view *view = &shape->view;
    bool is_box = view->shape == AOI_BOX;
    snprintf(text, DESCRIPTION_BYTES,
             "%u (%u blind, %u parked) on %.0f x %.0f x %.0f in %u towns; %s of %.3g, %u levels; "
             "%u giants of %.0f; %.1f%% and %.1f%% of the blind move %.2g, %.1f%% of them jump; "
             "%.1f%% change view",
             shape->entity_count, shape->blind_count, shape->parked_count, shape->size.x,
             shape->size.y, shape->size.z, shape->town_count,
             is_box                   ? "boxes"
             : shape->most_radius > 0 ? "unlike circles"
                                      : "circles",
             is_box ? view->half_extents[0].x
                    : fmaxf(shape->most_radius, view->radii[view->level_count - 1]),
             view->level_count, shape->giant_count, shape->giant_radius, shape->moving_share * 100,
             shape->blind_moving_share * 100, shape->stride, shape->jumping_share * 100,
             shape->view_change_share * 100);
}

/* The quickest that finished, among grid or among the others. NULL if none did. */
static const struct result *best_of(const struct result *results, size_t count, bool of_grid)
{
    const struct result *best = NULL;
    for (const struct result *result = results; result < results + count; result++)
        if (result->outcome == OUTCOME_OK &&
            (strcmp(result->contender.name, "grid") == 0) == of_grid &&
            (!best || result->median_ms < best->median_ms))
            best = result;
    return best;
}

struct findings {
    json_t *shapes;
    double worst_slowdown; /* infinite if grid timed out where another finished */
    bool is_sound;
};

static void try_shape(const struct settings *settings, uint32_t number, FILE *table,
                      struct findings *findings)
{
    struct workload shape = draw_shape(settings, number);
    struct result *results = trials_entries(&settings->trials);
    struct script *script = workload_script(&shape, settings->seed);
    race(script, &settings->trials.rules, results, arrlenu(results));
    script->destroy(script);
    findings->is_sound &= results_are_sound(results, arrlenu(results));

    char description[DESCRIPTION_BYTES];
    describe(&shape, description);
    const struct result *grid = best_of(results, arrlenu(results), true);
    const struct result *other = best_of(results, arrlenu(results), false);
    double slowdown = !other ? 0 : grid ? grid->median_ms / other->median_ms : INFINITY;
    findings->worst_slowdown = fmax(findings->worst_slowdown, slowdown);
    fprintf(table, "%5u %9.3f %9.2fx  %-18s  %s\n", number, grid ? grid->median_ms : INFINITY,
            slowdown, other ? other->contender.name : "none finished", description);
    fflush(table);

    json_t *rows = json_array();
    for (size_t i = 0; i < arrlenu(results); i++)
        json_array_append_new(rows, result_json(&results[i], shape.name));
    json_array_append_new(findings->shapes,
                          json_pack("{s:I, s:s, s:o}", "number", (json_int_t)number, "description",
                                    description, "results", rows));
    arrfree(results);
}

static void require_grid_and_another(const struct trials *trials)
{
    struct result *entries = trials_entries(trials);
    bool is_a_race = best_of(entries, arrlenu(entries), true) && arrlenu(entries) > 1;
    arrfree(entries);
    if (!is_a_race)
        cli_reject("--index needs grid and at least one other");
}

int shapes_command(int argc, char **argv)
{
    struct settings settings = parse_settings(argc, argv);
    require_grid_and_another(&settings.trials);
    if (!figures_can_write(settings.trials.json_path))
        return EXIT_BAD_INPUT;

    FILE *table = figures_table_stream(settings.trials.json_path);
    fprintf(table, "%5s %9s %10s  %-18s  %s\n", "shape", "grid ms", "over best", "best other",
            "entities");
    struct findings findings = {json_array(), 0, true};
    for (uint32_t i = 0; i < settings.count; i++)
        try_shape(&settings, settings.first + i, table, &findings);

    bool is_met = findings.worst_slowdown <= MOST_SLOWDOWN;
    fprintf(table,
            "\nAt worst, grid took %.2fx the time of the best other index  target at most %gx %s\n",
            findings.worst_slowdown, MOST_SLOWDOWN, is_met ? "met" : "MISSED");
    json_t *figures =
        json_pack("{s:o, s:o?, s:f, s:b}", "shapes", findings.shapes, "worst_ratio",
                  json_real(findings.worst_slowdown), "limit", MOST_SLOWDOWN, "met", is_met);
    findings.is_sound &= figures_write_json(settings.trials.json_path, figures);
    return findings.is_sound ? EXIT_OK : EXIT_RUN_FAILED;
}
