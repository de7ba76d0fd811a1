#include "fingerprint.h"

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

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
    if (scene->is_instanced || scene->logout_ms || scene->grace_ms) {
        const uint32_t late[] = {scene->is_instanced, scene->idle_ms, scene->logout_ms,
                                 scene->grace_ms};
        HASH_VALUE(state, late);
    }
}

/* A late column is left out at its default, so that it changes no older folder's fingerprint. */
static bool is_left_out(const struct table_column *column, const json_t *value)
{
    if (json_is_number(value))
        return json_number_value(value) == 0;
    return column->is_late &&
           (json_is_false(value) || (json_is_string(value) && !json_string_length(value)));
}

static void hash_rows(XXH64_state_t *state, const struct catalogue *catalogue)
{
    const struct layout *layout = catalogue->layout;
    json_t *rows = catalogue_to_json(catalogue), *row;
    size_t position;
    json_array_foreach(rows, position, row)
    {
        for (size_t i = 0; i < layout->field_count; i++) {
            const struct table_column *column = &layout->fields[i].column;
            const json_t *value = json_object_get(row, column->name);
            if (is_left_out(column, value))
                continue;
            char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(9));
            hash_text(state, column->name);
            hash_text(state, text);
            free(text);
        }
    }
    json_decref(rows);
}

void content_set_fingerprints(struct loader *loader)
{
    const struct tables *tables = &loader->tables;
    XXH64_state_t state;
    XXH64_reset(&state, 0);
    hash_rows(&state, &tables->skills);
    hash_rows(&state, &tables->monsters);
    hash_rows(&state, &tables->npcs);
    for (size_t i = 0; i < loader->content.scene_count; i++)
        hash_scene(&state, &loader->content.scenes[i]);
    hash_rows(&state, &tables->properties);
    hash_rows(&state, &tables->statuses);
    hash_rows(&state, &tables->players);
    loader->content.tables_fingerprint = XXH64_digest(&state);
    for (size_t i = 0; i < loader->content.script_count; i++) {
        hash_text(&state, loader->content.scripts[i].name);
        hash_text(&state, loader->content.scripts[i].source);
    }
    loader->content.fingerprint = XXH64_digest(&state);
}
