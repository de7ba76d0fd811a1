/* A small world for tests, made without files.
 *
 *   plain  open, 200 x 200, players hurt players; its portal at (190..194, 0..4) leads to town
 *   town   open, 100 x 100, peaceful; views of 10 m
 *   maze   96 x 96, with whatever walls a test draws; wolves and a patrol live there if asked */
#pragma once

#include <content/content.h>

enum sample_skill {
    SLASH,
    NOVA,
    SLAM,
    SNIPE,
    SWEEP,
    HOOK,
    KICK,
    MEND,
    SMITE,
    SOAR,
    MASK,
    SAMPLE_SKILL_COUNT
};

enum sample_scene {
    PLAIN,
    TOWN,
    MAZE,
    SAMPLE_SCENE_COUNT
};

enum {
    MAZE_SIDE_M = 96,
    MAZE_CELLS = MAZE_SIDE_M * 2
};

/* Starts again with an empty maze. */
const struct content *sample_content(void);

/* Each changes the maze, before a world is made of it. */
void sample_shrink_maze(uint32_t side_m); /* before any wall */
void sample_add_wall(float left_m, float top_m, float right_m, float bottom_m);
void sample_add_random_walls(uint64_t seed);
void sample_add_inhabitants(void);

const struct ground *sample_maze(void);

/* For a test to change, before a world is made of them. */
struct content *sample_tables(void);
struct scene_plan *sample_scene(enum sample_scene scene);
