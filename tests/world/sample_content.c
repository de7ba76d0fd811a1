#include "sample_content.h"

#include <string.h>

#include <common/memory.h>

static const struct skill skills[SAMPLE_SKILL_COUNT] = {
    [SLASH] = {"slash", SKILL_SINGLE, .range_m = 2, .damage = 10},
    [NOVA] = {"nova", SKILL_CIRCLE, .radius_m = 5, .damage = 30},
    [SLAM] = {"slam", SKILL_CIRCLE, .range_m = 10, .radius_m = 3, .damage = 10, .windup_ms = 500,
              .cooldown_ms = 2000},
    [SNIPE] = {"snipe", SKILL_SINGLE, .range_m = 20, .damage = 25, .windup_ms = 300},
    [SWEEP] = {"sweep", SKILL_SECTOR, .radius_m = 5, .angle_deg = 60, .damage = 10},
    [HOOK] = {"hook", SKILL_SINGLE, .range_m = 12, .pull_m = 9},
    [KICK] = {"kick", SKILL_SINGLE, .range_m = 2, .push_m = 6},
    [MEND] = {"mend", SKILL_SINGLE, .range_m = 10, .heal = 20},
    [SMITE] = {"smite", SKILL_CIRCLE, .radius_m = 5, .damage = 10, .heal = 5},
    [SOAR] = {"soar", SKILL_SINGLE, .view_m = 120, .duration_ms = 1000},
    [MASK] = {"mask", SKILL_SINGLE, .look = 9, .duration_ms = 1000},
};

static const struct skill *wolf_skills[] = {&skills[SLAM], &skills[SLASH]};
static const struct skill *boar_skills[] = {&skills[SLASH]};

static const struct monster_type monsters[] = {
    {"wolf", .hp = 50, .speed_m_s = 4, .aggro_m = 8, .leash_m = 25, .wander_m = 8,
     .respawn_ms = 1000, .skills = wolf_skills, .skill_count = 2},
    {"boar", .hp = 100, .speed_m_s = 5, .leash_m = 20, .skills = boar_skills, .skill_count = 1},
    {"hen", .hp = 10, .speed_m_s = 2, .wander_m = 10},
};

static const struct npc_type npcs[] = {{"guard", "Move along.", .look = 3, .speed_m_s = 5}};
static const struct vec2 route[] = {{10, 10}, {30, 10}, {30, 30}};
static const struct npc_post post = {npcs, route, COUNT_OF(route)};
static const struct camp camp = {monsters, {{0, 0}, {MAZE_SIDE_M, MAZE_SIDE_M}}, 40};
static const struct area spawn = {{50, 50}, {50, 50}};
static const struct portal portal = {{{190, 0}, {194, 4}}, TOWN, {20, 20}};

static uint8_t walls[MAZE_CELLS * MAZE_CELLS];
static struct scene_plan scenes[SAMPLE_SCENE_COUNT];

static struct content content;

static const struct content unchanged_content = {
    .scenes = scenes,
    .scene_count = COUNT_OF(scenes),
    .skills = skills,
    .skill_count = COUNT_OF(skills),
    .monsters = monsters,
    .monster_count = COUNT_OF(monsters),
    .npcs = npcs,
    .npc_count = COUNT_OF(npcs),
    .player = DEFAULT_PLAYER_TYPE,
};

static struct scene_plan open_scene(const char *name, uint32_t side_m)
{
    return (struct scene_plan){
        .name = name,
        .aoi_index = "grid",
        .view = {{30, 60, 80}, 3, 5},
        .pvp = true,
        .ground = {(float)side_m, (float)side_m, 0.5F, side_m * 2, side_m * 2, NULL},
        .spawns = &spawn,
        .spawn_count = 1,
    };
}

const struct content *sample_content(void)
{
    scenes[PLAIN] = open_scene("plain", 200);
    scenes[PLAIN].portals = &portal;
    scenes[PLAIN].portal_count = 1;
    scenes[TOWN] = open_scene("town", 100);
    scenes[TOWN].pvp = false;
    scenes[TOWN].view = (struct view_radii){{10}, 1, 2};
    scenes[MAZE] = open_scene("maze", MAZE_SIDE_M);
    scenes[MAZE].ground.blocked = walls;
    memset(walls, 0, sizeof walls);
    content = unchanged_content;
    return &content;
}

struct content *sample_tables(void)
{
    return &content;
}

struct scene_plan *sample_scene(enum sample_scene scene)
{
    return &scenes[scene];
}

void sample_shrink_maze(uint32_t side_m)
{
    scenes[MAZE].ground = open_scene("maze", side_m).ground;
    scenes[MAZE].ground.blocked = walls;
}

void sample_add_wall(float left_m, float top_m, float right_m, float bottom_m)
{
    int cells = (int)sample_maze()->columns;
    for (int y = (int)(top_m * 2); y < (int)(bottom_m * 2) && y < cells; y++)
        for (int x = (int)(left_m * 2); x < (int)(right_m * 2) && x < cells; x++)
            walls[y * cells + x] = 1;
}

/* Long thin walls, which enclose some ground, and single cells, which touch at corners. */
void sample_add_random_walls(uint64_t seed)
{
    struct rng rng = rng_seeded(seed, 0);
    for (int i = 0; i < 1500; i++) {
        float x = rng_between(&rng, 0, MAZE_SIDE_M), y = rng_between(&rng, 0, MAZE_SIDE_M);
        float length_m = i < 60 ? rng_between(&rng, 5, 35) : 0.5F;
        sample_add_wall(x, y, x + (i % 2 ? length_m : 0.5F), y + (i % 2 ? 0.5F : length_m));
    }
}

void sample_add_inhabitants(void)
{
    scenes[MAZE].camps = &camp;
    scenes[MAZE].camp_count = 1;
    scenes[MAZE].npcs = &post;
    scenes[MAZE].npc_count = 1;
}

const struct ground *sample_maze(void)
{
    return &scenes[MAZE].ground;
}
