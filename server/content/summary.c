/* What was loaded: as a table, as JSON and as a fingerprint. */
#include "loader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include "ground_area.h"

static size_t count_monsters(const struct scene_plan *scene)
{
    size_t count = 0;
    for (size_t i = 0; i < scene->camp_count; i++)
        count += scene->camps[i].count;
    return count;
}

void content_print_summary(const struct content *content, FILE *stream)
{
    fprintf(stream, "%8s %8s %8s %8s %5s %7s  %s\n", "width m", "height m", "blocked", "monsters",
            "NPCs", "portals", "scene");
    for (size_t i = 0; i < content->scene_count; i++) {
        const struct scene_plan *scene = &content->scenes[i];
        fprintf(stream, "%8g %8g %7.1f%% %8zu %5zu %7zu  %s\n", scene->ground.width_m,
                scene->ground.height_m, 100 * ground_blocked_fraction(&scene->ground),
                count_monsters(scene), scene->npc_count, scene->portal_count, scene->name);
    }
    fprintf(stream, "skills: %zu, kinds of monster: %zu, kinds of NPC: %zu\n", content->skill_count,
            content->monster_count, content->npc_count);
}

static json_t *scene_to_json(const struct scene_plan *scene)
{
    json_t *radii = json_array();
    for (uint32_t level = 0; level < scene->view.level_count; level++)
        json_array_append_new(radii, float_field.to_json(&scene->view.radii_m[level]));
    return json_pack("{ss so so sf sI sI sI so so ss sb}", "name", scene->name, "width_m",
                     float_field.to_json(&scene->ground.width_m), "height_m",
                     float_field.to_json(&scene->ground.height_m), "blocked_fraction",
                     ground_blocked_fraction(&scene->ground), "monsters",
                     (json_int_t)count_monsters(scene), "npcs", (json_int_t)scene->npc_count,
                     "portals", (json_int_t)scene->portal_count, "view", radii, "margin",
                     float_field.to_json(&scene->view.margin_m), "index", scene->aoi_index, "pvp",
                     scene->pvp);
}

json_t *content_summary_json(const struct content *content)
{
    json_t *scenes = json_array();
    for (size_t i = 0; i < content->scene_count; i++)
        json_array_append_new(scenes, scene_to_json(&content->scenes[i]));
    const struct loader *loader = loader_of(content);
    return json_pack("{so so so so so}", "scenes", scenes, "skills",
                     catalogue_to_json(&loader->skills), "monsters",
                     catalogue_to_json(&loader->monsters), "npcs", catalogue_to_json(&loader->npcs),
                     "fingerprint", json_sprintf("%016" PRIx64, content->fingerprint));
}

/* Only for values with no padding and no pointers in them. */
#define HASH_VALUE(state, value) XXH64_update(state, &(value), sizeof(value))

static void hash_text(XXH64_state_t *state, const char *text)
{
    XXH64_update(state, text, strlen(text) + 1);
}

static void hash_placements(XXH64_state_t *state, const struct scene_plan *scene)
{
    XXH64_update(state, scene->spawns, scene->spawn_count * sizeof *scene->spawns);
    for (size_t i = 0; i < scene->camp_count; i++) {
        hash_text(state, scene->camps[i].type->name);
        HASH_VALUE(state, scene->camps[i].area);
        HASH_VALUE(state, scene->camps[i].count);
    }
    for (size_t i = 0; i < scene->npc_count; i++) {
        const struct npc_post *npc = &scene->npcs[i];
        hash_text(state, npc->type->name);
        XXH64_update(state, npc->route, npc->route_count * sizeof *npc->route);
    }
    for (size_t i = 0; i < scene->portal_count; i++) {
        uint64_t to_scene = scene->portals[i].to_scene;
        HASH_VALUE(state, scene->portals[i].area);
        HASH_VALUE(state, to_scene);
        HASH_VALUE(state, scene->portals[i].arrival);
    }
}

/* The index is left out, since every index gives the same game. */
static void hash_scene(XXH64_state_t *state, const struct scene_plan *scene)
{
    const struct ground *ground = &scene->ground;
    hash_text(state, scene->name);
    HASH_VALUE(state, scene->view);
    HASH_VALUE(state, scene->pvp);
    HASH_VALUE(state, ground->width_m);
    HASH_VALUE(state, ground->height_m);
    HASH_VALUE(state, ground->cell_m);
    if (ground->blocked)
        XXH64_update(state, ground->blocked, (size_t)ground->columns * ground->rows);
    hash_placements(state, scene);
}

/* Zeros are left out, so that a column added in a later release changes no fingerprint. */
static void hash_rows(XXH64_state_t *state, const struct catalogue *catalogue)
{
    json_t *rows = catalogue_to_json(catalogue), *row, *value;
    size_t position;
    const char *column;
    json_array_foreach(rows, position, row)
    {
        json_object_foreach(row, column, value)
        {
            if (json_is_number(value) && json_number_value(value) == 0)
                continue;
            char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(9));
            hash_text(state, column);
            hash_text(state, text);
            free(text);
        }
    }
    json_decref(rows);
}

uint64_t content_fingerprint(const struct loader *loader)
{
    XXH64_state_t state;
    XXH64_reset(&state, 0);
    hash_rows(&state, &loader->skills);
    hash_rows(&state, &loader->monsters);
    hash_rows(&state, &loader->npcs);
    for (size_t i = 0; i < loader->content.scene_count; i++)
        hash_scene(&state, &loader->content.scenes[i]);
    return XXH64_digest(&state);
}
