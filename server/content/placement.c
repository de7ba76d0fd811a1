#include "placement.h"

#include <common/array.h>
#include <common/spelling.h>
#include <nav/placing.h>

/* So that one drawn as a point can be walked into. */
#define NARROWEST_PORTAL_M 1.0F
#define DEFAULT_SPAWN_REACH_M 8.0F

enum {
    MAX_SCENE_MONSTERS = 1000000
};

struct site {
    struct loader *loader;
    const struct scene_plan *plan;
    struct scene_parts *parts;
    size_t monster_count;
};

/* Where walls cut an area into parts, things go in the part that holds most of it. */
static struct area_ground main_part(const struct loader *loader, const struct scene_plan *plan,
                                    struct scene_parts *parts, struct area area)
{
    bool is_point = area.lower.x == area.upper.x && area.lower.y == area.upper.y;
    if (is_point || !plan->ground.blocked || loader->has_first_rules)
        return (struct area_ground){.share = 1};
    if (!parts->nav)
        parts->nav = nav_map_create(&plan->ground, NULL, 0);
    return nav_map_main_island(parts->nav, area);
}

static bool is_cut_up(struct area_ground part)
{
    return part.share < 1 && part.island != NAV_NO_ISLAND;
}

/* Moves a free point of the area out of any sealed room. */
static void keep_to_main_part(const struct loader *loader, const struct scene_plan *plan,
                              struct scene_parts *parts, struct area area, struct vec2 *point)
{
    struct area_ground part = main_part(loader, plan, parts, area);
    if (is_cut_up(part))
        *point = nav_centre_on_island(parts->nav, &plan->ground, area, part.island);
}

static void warn_if_cut_up(struct site *site, const struct marker *marker)
{
    struct area_ground part = main_part(site->loader, site->plan, site->parts, marker->area);
    if (is_cut_up(part))
        report_warning(&site->loader->problems, marker->place,
                       "walls cut %s \"%s\" into parts with no way between them; only the largest "
                       "is used, which is %.3g%% of its free ground",
                       marker_class(marker->kind), marker->name, floor(1000.0 * part.share) / 10);
}

static bool find_footing(struct site *site, const struct marker *marker, struct area area,
                         struct vec2 *point)
{
    const struct ground *ground = &site->plan->ground;
    if (ground_find_free_in(ground, area, point))
        return true;
    struct vec2 centre = area_centre(area);
    bool on_map =
        centre.x >= 0 && centre.x < ground->width_m && centre.y >= 0 && centre.y < ground->height_m;
    return report_problem(&site->loader->problems, marker->place,
                          "%s \"%s\" is %s, at (%g, %g) m; move it onto free ground",
                          marker_class(marker->kind), marker->name,
                          on_map ? "inside a wall" : "off the map", centre.x, centre.y);
}

static bool has_footing(struct site *site, const struct marker *marker)
{
    return find_footing(site, marker, marker->area, &(struct vec2){0});
}

/* Says why, when the marker is left out. */
static const void *find_subject(struct site *site, const struct catalogue *catalogue,
                                const struct marker *marker)
{
    struct problems *problems = &site->loader->problems;
    const char *class = marker_class(marker->kind), *noun = catalogue->layout->noun;
    const void *row = catalogue_find(catalogue, marker->subject);
    if (row)
        return row;
    if (site->loader->lone_map_path)
        report_warning(problems, marker->place, "skipped this %s, since the %s \"%s\" is unknown",
                       class, noun, marker->subject);
    else if (!*marker->subject)
        report_problem(problems, marker->place, "this %s has no name; name it after a row of %s",
                       class, catalogue->layout->file_name);
    else if (marker->kind == MARKER_PORTAL)
        report_problem(problems, marker->place,
                       "the portal leads nowhere: scenes.csv has no scene \"%s\"", marker->subject);
    else
        catalogue_require(catalogue, marker->subject, marker->place, problems);
    return NULL;
}

static void place_spawn(struct site *site, const struct marker *marker)
{
    /* In other games' maps a spawn is often a monsters' area, and may lie anywhere. */
    if (site->loader->lone_map_path &&
        !ground_find_free_in(&site->plan->ground, marker->area, &(struct vec2){0})) {
        report_warning(&site->loader->problems, marker->place,
                       "skipped the spawn \"%s\", which has no free ground", marker->name);
    } else if (has_footing(site, marker)) {
        warn_if_cut_up(site, marker);
        arrput(site->parts->spawns, marker->area);
    }
}

static void place_camp(struct site *site, const struct marker *marker)
{
    const struct monster_type *type = find_subject(site, &site->loader->tables.monsters, marker);
    if ((!type && site->loader->lone_map_path) || !has_footing(site, marker) || !type)
        return;
    if (site->monster_count + marker->count > MAX_SCENE_MONSTERS) {
        report_problem(&site->loader->problems, marker->place,
                       "the scene has more than the limit of %d monsters", MAX_SCENE_MONSTERS);
        return;
    }
    warn_if_cut_up(site, marker);
    site->monster_count += marker->count;
    arrput(site->parts->camps, ((struct camp){type, marker->area, marker->count}));
}

static void place_npc(struct site *site, const struct marker *marker)
{
    const struct npc_type *type = find_subject(site, &site->loader->tables.npcs, marker);
    if (!type && site->loader->lone_map_path)
        return;
    size_t stop_count = marker->route ? arrlenu(marker->route) : 1;
    struct vec2 *route = pool_keep(&site->loader->pool, allocate_zeroed(stop_count, sizeof *route));
    for (size_t i = 0; i < stop_count; i++) {
        struct area stop =
            marker->route ? (struct area){marker->route[i], marker->route[i]} : marker->area;
        if (find_footing(site, marker, stop, &route[i]))
            keep_to_main_part(site->loader, site->plan, site->parts, stop, &route[i]);
    }
    arrput(site->parts->npcs, ((struct npc_post){type, route, stop_count}));
}

static struct area square_around(struct vec2 centre, float reach_m)
{
    struct vec2 reach = {reach_m, reach_m};
    return (struct area){vec2_subtract(centre, reach), vec2_add(centre, reach)};
}

static struct area portal_area(const struct marker *marker)
{
    struct area drawn = marker->area;
    struct area least = square_around(area_centre(drawn), NARROWEST_PORTAL_M / 2);
    return (struct area){
        {fminf(drawn.lower.x, least.lower.x), fminf(drawn.lower.y, least.lower.y)},
        {fmaxf(drawn.upper.x, least.upper.x), fmaxf(drawn.upper.y, least.upper.y)}};
}

/* The named spawn or point, or else the scene's first spawn. NULL when there is none. */
static const struct area *find_arrival(const struct scene_parts *there, const char *name)
{
    if (!*name)
        return there->spawns;
    for (size_t i = 0; there->map && i < arrlenu(there->map->markers); i++) {
        const struct marker *marker = &there->map->markers[i];
        if ((marker->kind == MARKER_SPAWN || marker->kind == MARKER_LANDMARK) &&
            spelling_is_same(marker->name, name))
            return &marker->area;
    }
    return NULL;
}

static bool is_in_a_portal(const struct loader *loader, const struct map *map, struct vec2 point)
{
    for (size_t i = 0; map && i < arrlenu(map->markers); i++) {
        const struct marker *marker = &map->markers[i];
        if (marker->kind == MARKER_PORTAL &&
            areas_touch(portal_area(marker), (struct area){point, point}) &&
            catalogue_find(&loader->tables.scenes, marker->subject))
            return true;
    }
    return false;
}

static bool settle_arrival(struct loader *loader, const struct marker *marker,
                           struct portal *portal)
{
    struct scene_parts *there = &loader->parts[portal->to_scene];
    const struct scene_plan *plan = &loader->scenes[portal->to_scene];
    const struct area *arrival = find_arrival(there, marker->arrival);
    if (!arrival)
        return report_problem(&loader->problems, marker->place,
                              "the portal leads nowhere: scene \"%s\" has no spawn or point named "
                              "\"%s\"",
                              plan->name, marker->arrival);
    bool is_free = ground_find_free_in(&plan->ground, *arrival, &portal->arrival);
    if (is_free && !is_in_a_portal(loader, there->map, portal->arrival)) {
        struct vec2 connected = portal->arrival;
        keep_to_main_part(loader, plan, there, *arrival, &connected);
        if (!is_in_a_portal(loader, there->map, connected))
            portal->arrival = connected;
        return true;
    }
    struct vec2 centre = area_centre(*arrival);
    return report_problem(&loader->problems, marker->place,
                          "the portal arrives %s, at (%g, %g) m in \"%s\"; move the arrival",
                          is_free ? "inside another portal" : "in a wall or off the map", centre.x,
                          centre.y, plan->name);
}

static void place_portal(struct site *site, const struct marker *marker)
{
    struct loader *loader = site->loader;
    if (marker->is_optional && !catalogue_find(&loader->tables.scenes, marker->subject))
        return;
    const struct scene_row *row = find_subject(site, &loader->tables.scenes, marker);
    if (!row)
        return;
    struct portal portal = {
        .area = portal_area(marker),
        .to_scene = catalogue_position(&loader->tables.scenes, row),
    };
    bool there_is_readable = loader->parts[portal.to_scene].spawns != NULL;
    if (find_footing(site, marker, portal.area, &(struct vec2){0}) && there_is_readable &&
        settle_arrival(loader, marker, &portal))
        arrput(site->parts->portals, portal);
}

static bool is_all_free(const struct ground *ground, struct area area)
{
    int steps = (int)ceilf((area.upper.x - area.lower.x) / ground->cell_m);
    for (int row = 0; row <= steps; row++) {
        for (int column = 0; column <= steps; column++) {
            struct vec2 offset = {(float)column * ground->cell_m, (float)row * ground->cell_m};
            if (!ground_is_free(ground, vec2_add(area.lower, offset)))
                return false;
        }
    }
    return true;
}

/* Has no wall in it, so that nobody starts on the wrong side of one. */
static struct area spawn_near_centre(const struct ground *ground)
{
    struct vec2 centre =
        ground_nearest_free(ground, (struct vec2){ground->width_m / 2, ground->height_m / 2});
    float reach_m = DEFAULT_SPAWN_REACH_M;
    while (reach_m >= ground->cell_m && !is_all_free(ground, square_around(centre, reach_m)))
        reach_m /= 2;
    return square_around(centre, reach_m >= ground->cell_m ? reach_m : 0);
}

static void place_all(struct site *site, enum marker_kind kind,
                      void (*place)(struct site *site, const struct marker *marker))
{
    const struct map *map = site->parts->map;
    for (size_t i = 0; map && i < arrlenu(map->markers); i++) {
        if (map->markers[i].kind == kind && !problems_are_past_limit(&site->loader->problems))
            place(site, &map->markers[i]);
    }
}

static struct site site_of(struct loader *loader, size_t scene)
{
    return (struct site){loader, &loader->scenes[scene], &loader->parts[scene], 0};
}

static void publish_parts(struct scene_plan *plan, const struct scene_parts *parts)
{
    plan->spawns = parts->spawns;
    plan->spawn_count = arrlenu(parts->spawns);
    plan->camps = parts->camps;
    plan->camp_count = arrlenu(parts->camps);
    plan->npcs = parts->npcs;
    plan->npc_count = arrlenu(parts->npcs);
    plan->portals = parts->portals;
    plan->portal_count = arrlenu(parts->portals);
}

void place_markers(struct loader *loader)
{
    for (size_t scene = 0; scene < arrlenu(loader->scenes); scene++) {
        struct site site = site_of(loader, scene);
        place_all(&site, MARKER_SPAWN, place_spawn);
        if (site.parts->map && !site.parts->spawns)
            arrput(site.parts->spawns, spawn_near_centre(&site.plan->ground));
        place_all(&site, MARKER_MONSTER, place_camp);
        place_all(&site, MARKER_NPC, place_npc);
    }
    /* A portal needs the spawns of the scene that it leads to. */
    for (size_t scene = 0; scene < arrlenu(loader->scenes); scene++) {
        struct site site = site_of(loader, scene);
        place_all(&site, MARKER_PORTAL, place_portal);
        publish_parts(&loader->scenes[scene], site.parts);
    }
    for (size_t scene = 0; scene < arrlenu(loader->scenes); scene++) {
        if (loader->parts[scene].nav)
            nav_map_destroy(loader->parts[scene].nav);
        loader->parts[scene].nav = NULL;
    }
}
