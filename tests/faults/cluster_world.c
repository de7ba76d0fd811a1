#include "cluster_world.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <common/memory.h>
#include <harness/scratch.h>

enum {
    PORTAL_COUNT = 4
};

static const float MARGIN_M = 3; /* the depth of the spawn, and of the portals */

static const char SCRIPT[] =
    "sl.on_request('earn', {}, function(player) player.gold = player.gold + 1 end)\n"
    "sl.on_request('probe', {}, function(player) player:call_self('alive', '') end)\n";

static json_t *area_json(const char *type, const char *name, struct vec2 corner, float height_m)
{
    return json_pack("{sssssfsfsfsf}", "type", type, "name", name, "x", (double)corner.x, "y",
                     (double)corner.y, "width", (double)MARGIN_M, "height", (double)height_m);
}

static bool write_map(const char *folder, int scene, float side_m, struct failure *failure)
{
    json_t *objects = json_pack("[o]", area_json("spawn", "west", (struct vec2){0}, side_m));
    char name[32];
    for (int i = 0; i < PORTAL_COUNT; i++) {
        snprintf(name, sizeof name, "s%d", (scene + 2 * i + 1) % CLUSTER_SCENE_COUNT);
        struct vec2 corner = {side_m - MARGIN_M, side_m * (float)i / PORTAL_COUNT};
        json_array_append_new(objects, area_json("portal", name, corner, side_m / PORTAL_COUNT));
    }
    json_t *map = json_pack("{sssssisisisis[]s[{sssssf}]s[{ssssso}]}", "type", "map", "orientation",
                            "orthogonal", "width", (int)side_m, "height", (int)side_m, "tilewidth",
                            1, "tileheight", 1, "tilesets", "properties", "name",
                            "pixels_per_metre", "type", "float", "value", 1.0, "layers", "type",
                            "objectgroup", "name", "things", "objects", objects);
    char *text = json_dumps(map, 0);
    snprintf(name, sizeof name, "maps/s%d.json", scene);
    bool is_written = scratch_write_text(folder, name, text, failure);
    free(text);
    json_decref(map);
    return is_written;
}

static bool make_folder(const char *parent, const char *name, struct failure *failure)
{
    char *path = format_text("%s/%s", parent, name);
    bool is_made = mkdir(path, S_IRWXU) == 0 || failed(failure, "%s: %s", path, strerror(errno));
    free(path);
    return is_made;
}

const char *cluster_world_write(float side_m, bool has_instances, struct failure *failure)
{
    const char *folder = scratch_create(failure);
    bool is_written = folder && make_folder(folder, "maps", failure) &&
                      make_folder(folder, "scripts", failure) &&
                      scratch_write_text(folder, "scripts/gold.lua", SCRIPT, failure) &&
                      scratch_write_text(folder, "properties.csv",
                                         "name,audience,saved\ngold,owner,yes\n", failure);
    json_t *scenes = json_array();
    for (int scene = 0; is_written && scene < CLUSTER_SCENE_COUNT; scene++) {
        bool is_instanced = has_instances && scene == CLUSTER_SCENE_COUNT - 1;
        json_array_append_new(scenes, json_pack("{sososs}", "name", json_sprintf("s%d", scene),
                                                "map", json_sprintf("s%d.json", scene), "instanced",
                                                is_instanced ? "yes" : "no"));
        is_written = write_map(folder, scene, side_m, failure);
    }
    is_written = is_written && scratch_write_table(folder, "scenes.csv", scenes, failure);
    json_decref(scenes);
    return is_written ? folder : NULL;
}

struct vec2 cluster_world_pick_portal(float side_m, struct rng *rng)
{
    float portal = (float)rng_below(rng, PORTAL_COUNT);
    return (struct vec2){side_m - MARGIN_M / 2, side_m * (portal + 0.5F) / PORTAL_COUNT};
}

struct vec2 cluster_world_pick_place(float side_m, struct rng *rng)
{
    return (struct vec2){rng_between(rng, 1, side_m - 2 * MARGIN_M),
                         rng_between(rng, 1, side_m - 1)};
}
