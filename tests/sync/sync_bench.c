/* Measures sync in lock-step, with a real world and no sockets.
 *
 *   sync_bench mixed|brawl   two syncs of one world, with one thread and with two
 *   sync_bench tour          memory, as a crowd goes through 20 scenes */
#include <stdio.h>

#include <common/array.h>
#include <common/clock.h>
#include <common/process.h>
#include <common/statistics.h>
#include <stage.h>

#include "drill.h"

enum {
    BUDGET_BYTES_S = 32000,
    WARM_UP_TICKS = 50,
    TIMED_TICKS = 80,
    TICKS_IN_SCENE = 50,
    CROWD_HP = 1000000000,
};

static struct sync *open_sync(const struct drill *drill, uint32_t thread_count)
{
    struct sync_options options = drill->plan.sync;
    options.thread_count = thread_count;
    struct sync *sync = sync_create(drill->world, &options);
    for (uint32_t id = 1; id <= drill->plan.player_count; id++)
        sync_add_player(sync, id);
    return sync;
}

static struct drill *open_drill(struct drill_plan plan)
{
    plan.sync = usual_options("predict", BUDGET_BYTES_S);
    plan.has_no_viewers = true;
    struct drill *drill = drill_create(plan);
    drill_step_world(drill);
    drill_set_all(drill, MAKE(Settings, settings, .has_hp_case = SL__SETTINGS__HAS_HP_HP,
                              .has_max_hp_case = SL__SETTINGS__HAS_MAX_HP_MAX_HP, .hp = CROWD_HP,
                              .max_hp = CROWD_HP));
    return drill;
}

/* The two take turns at going first, since the first finds the world's data in the cache. */
static void compare_threads(struct drill_plan plan)
{
    struct drill *drill = open_drill(plan);
    struct sync *syncs[2] = {open_sync(drill, 1), open_sync(drill, 2)};
    double wall_ms[2][TIMED_TICKS], cpu_ms[2][TIMED_TICKS];
    for (int tick = -WARM_UP_TICKS; tick < TIMED_TICKS; tick++) {
        drill_step_world(drill);
        for (int turn = 0; turn < 2; turn++) {
            int which = (tick + turn) & 1;
            uint64_t wall_ns = monotonic_ns(), cpu_ns = process_cpu_ns();
            sync_build_frames(syncs[which], false);
            wall_ms[which][tick < 0 ? 0 : tick] = ns_to_ms(monotonic_ns() - wall_ns);
            cpu_ms[which][tick < 0 ? 0 : tick] = ns_to_ms(process_cpu_ns() - cpu_ns);
        }
    }

    printf("%u players, %u monsters: the median of %d ticks\n", plan.player_count,
           plan.monster_count, TIMED_TICKS);
    for (int which = 0; which < 2; which++) {
        printf("  --threads %d: %.1f ms, and %.1f ms of CPU\n", which + 1,
               percentile(wall_ms[which], TIMED_TICKS, 50),
               percentile(cpu_ms[which], TIMED_TICKS, 50));
        sync_destroy(syncs[which]);
    }
    printf("  two threads are %.2f times as fast\n",
           percentile(wall_ms[0], TIMED_TICKS, 50) / percentile(wall_ms[1], TIMED_TICKS, 50));
    drill_destroy(drill);
}

/* Returns the most megabytes that the process held meanwhile. */
static double stay_a_while(struct drill *drill, struct sync *sync)
{
    double most_bytes = 0;
    for (int tick = 0; tick < TICKS_IN_SCENE; tick++) {
        drill_step_world(drill);
        sync_build_frames(sync, false);
        most_bytes = fmax(most_bytes, (double)process_resident_bytes());
    }
    process_release_free_memory();
    return most_bytes / 1e6;
}

static void tour(void)
{
    struct drill *drill = open_drill((struct drill_plan){
        .behaviour = DRILL_STEER, .player_count = 1000, .side_m = 40, .scene_count = 20});
    struct sync *sync = open_sync(drill, 1);
    double first_mb = stay_a_while(drill, sync), most_mb = first_mb;
    for (uint32_t scene = 1; scene < drill->plan.scene_count; scene++) {
        drill_move_all(drill, scene);
        most_mb = fmax(most_mb, stay_a_while(drill, sync));
    }
    printf("1,000 players in one scene: at most %.0f MB\n", first_mb);
    printf("through 20 scenes: at most %.0f MB (%.2f times as much), and %.0f MB at the end\n",
           most_mb, most_mb / first_mb, (double)process_resident_bytes() / 1e6);
    sync_destroy(sync);
    drill_destroy(drill);
}

int main(int argc, char **argv)
{
    const struct drill_plan mixed = {
        .behaviour = DRILL_MIXED, .player_count = 10000, .monster_count = 100000, .side_m = 2024};
    const struct drill_plan brawl = {.behaviour = DRILL_FIGHT, .player_count = 1000, .side_m = 40};
    const char *name = argc == 2 ? argv[1] : "";
    process_prefer_huge_pages();
    if (strcmp(name, "mixed") == 0) {
        compare_threads(mixed);
    } else if (strcmp(name, "brawl") == 0) {
        compare_threads(brawl);
    } else if (strcmp(name, "tour") == 0) {
        tour();
    } else {
        fputs("usage: sync_bench mixed|brawl|tour\n", stderr);
        return 2;
    }
    return 0;
}
