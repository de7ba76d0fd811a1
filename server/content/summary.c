/* What was loaded, as a table and as JSON. */
#include "loaded.h"

#include <inttypes.h>

#include <common/figures.h>

static size_t count_monsters(const struct scene_plan *scene)
{
    size_t count = 0;
    for (size_t i = 0; i < scene->camp_count; i++)
        count += scene->camps[i].count;
    return count;
}

uint32_t content_monster_count(const struct content *content)
{
    size_t count = 0;
    for (size_t i = 0; i < content->scene_count; i++)
        count += content->scenes[i].is_instanced ? 0 : count_monsters(&content->scenes[i]);
    return (uint32_t)count;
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
    if (content->property_count || content->status_count || content->script_count)
        fprintf(stream, "properties: %zu, statuses: %zu, scripts: %zu\n", content->property_count,
                content->status_count, content->script_count);
}

static json_t *scene_to_json(const struct scene_plan *scene, const struct map *map)
{
    json_t *radii = json_array(), *path = map ? json_string(map->file_name) : NULL;
    for (uint32_t level = 0; level < scene->view.level_count; level++)
        json_array_append_new(radii, float_field.to_json(&scene->view.radii_m[level]));
    const struct figure figures[] = {
        {"name", json_string(scene->name)},
        {"map", path ? path : json_null()},
        {"width_m", float_field.to_json(&scene->ground.width_m)},
        {"height_m", float_field.to_json(&scene->ground.height_m)},
        {"blocked_fraction", json_real(ground_blocked_fraction(&scene->ground))},
        {"monsters", json_of_count(count_monsters(scene))},
        {"npcs", json_of_count(scene->npc_count)},
        {"portals", json_of_count(scene->portal_count)},
        {"view", radii},
        {"margin", float_field.to_json(&scene->view.margin_m)},
        {"index", json_string(scene->aoi_index)},
        {"pvp", json_boolean(scene->pvp)},
        {"instanced", json_boolean(scene->is_instanced)},
        {"idle_ms", json_of_count(scene->idle_ms)},
        {"logout_ms", json_of_count(scene->logout_ms)},
        {"grace_ms", json_of_count(scene->grace_ms)},
    };
    return figures_add(json_object(), figures, COUNT_OF(figures));
}

json_t *content_summary_json(const struct content *content)
{
    const struct loader *loader = loader_of(content);
    const struct tables *tables = &loader->tables;
    json_t *scenes = json_array();
    for (size_t i = 0; i < content->scene_count; i++)
        json_array_append_new(scenes, scene_to_json(&content->scenes[i], loader->parts[i].map));
    json_t *scripts = json_array();
    for (size_t i = 0; i < content->script_count; i++)
        json_array_append_new(scripts, json_string(content->scripts[i].name));
    json_t *players = json_array();
    if (tables->players.count)
        json_array_append_new(players, layout_row_to_json(&player_layout, &content->player));
    const struct figure parts[] = {
        {"scenes", scenes},
        {"skills", catalogue_to_json(&tables->skills)},
        {"monsters", catalogue_to_json(&tables->monsters)},
        {"npcs", catalogue_to_json(&tables->npcs)},
        {"properties", catalogue_to_json(&tables->properties)},
        {"statuses", catalogue_to_json(&tables->statuses)},
        {"players", players},
        {"scripts", scripts},
        {"fingerprint", json_sprintf("%016" PRIx64, content->fingerprint)},
    };
    return figures_add(json_object(), parts, COUNT_OF(parts));
}
