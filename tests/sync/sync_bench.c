/* Measures sync in lock-step, with a real world and no sockets.
 *
 *   sync_bench mixed|brawl   two syncs of one world, with one thread and with two
 *   sync_bench tour          memory, as a crowd goes through 20 scenes
 *
 * With --one-thread there is only the first sync, which gives a cleaner profile. A change that is
 * meant to leave the frames alone must leave their digest alone. */
#include <inttypes.h>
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

static struct drill *open_drill(struct drill_plan plan)
{
    plan.sync = usual_options("predict", BUDGET_BYTES_S);
    plan.has_no_viewers = true;
    struct drill *drill = drill_create(plan);
    if (plan.monster_count)
        drill->skill.radius_m = 2; /* so that about as many monsters fight as in the capacity lab */
    drill_step_world(drill);
    drill_set_all(drill, MAKE(Settings, settings, .has_hp_case = SL__SETTINGS__HAS_HP_HP,
                              .has_max_hp_case = SL__SETTINGS__HAS_MAX_HP_MAX_HP, .hp = CROWD_HP,
                              .max_hp = CROWD_HP));
    return drill;
}

/* One sync of the world, and what it took. */
struct contender {
    uint32_t thread_count;
    struct sync *sync;
    struct sync_client **clients; /* growable */
    double wall_ms[TIMED_TICKS], cpu_ms[TIMED_TICKS];
    uint64_t byte_count, digest;
};

static void open_contender(struct contender *contender, const struct drill *drill)
{
    struct sync_options options = drill->plan.sync;
    options.thread_count = contender->thread_count;
    contender->sync = sync_create(drill->world, &options);
    for (uint32_t id = 1; id <= drill->plan.player_count; id++)
        arrput(contender->clients, sync_add_player(contender->sync, id));
}

static void close_contender(struct contender *contender)
{
    sync_destroy(contender->sync);
    arrfree(contender->clients);
}

static void time_build(struct contender *contender, size_t sample)
{
    uint64_t wall_ns = monotonic_ns(), cpu_ns = process_cpu_ns();
    sync_build_frames(contender->sync, false);
    contender->wall_ms[sample] = ns_to_ms(monotonic_ns() - wall_ns);
    contender->cpu_ms[sample] = ns_to_ms(process_cpu_ns() - cpu_ns);
    for (size_t i = 0; i < arrlenu(contender->clients); i++) {
        struct bytes frame = sync_frame(contender->sync, contender->clients[i]);
        contender->byte_count += frame.size;
        contender->digest = stbds_hash_bytes((void *)frame.data, frame.size, contender->digest);
    }
}

static double median(double *times_ms)
{
    return percentile(times_ms, TIMED_TICKS, 50);
}

/* They take turns at going first, since the first finds the world's data in the cache. */
static void compare(struct drill_plan plan, struct contender *contenders, size_t count)
{
    struct drill *drill = open_drill(plan);
    for (size_t i = 0; i < count; i++)
        open_contender(&contenders[i], drill);
    double world_ms[TIMED_TICKS];
    for (size_t tick = 0; tick < WARM_UP_TICKS + TIMED_TICKS; tick++) {
        size_t sample = tick < WARM_UP_TICKS ? 0 : tick - WARM_UP_TICKS;
        uint64_t cpu_ns = process_cpu_ns();
        drill_step_world(drill);
        world_ms[sample] = ns_to_ms(process_cpu_ns() - cpu_ns);
        for (size_t turn = 0; turn < count; turn++)
            time_build(&contenders[(tick + turn) % count], sample);
    }

    printf("%u players, %u monsters: the median of %d ticks\n", plan.player_count,
           plan.monster_count, TIMED_TICKS);
    printf("  the world and its AOI: %.1f ms of CPU\n", median(world_ms));
    for (struct contender *at = contenders; at < contenders + count; at++) {
        printf("  sync, --threads %u: %.1f ms, and %.1f ms of CPU; %" PRIu64
               " bytes in all, digest %016" PRIx64 "\n",
               at->thread_count, median(at->wall_ms), median(at->cpu_ms), at->byte_count,
               at->digest);
        close_contender(at);
    }
    if (count == 2)
        printf("  two threads are %.2f times as fast\n",
               median(contenders[0].wall_ms) / median(contenders[1].wall_ms));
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
        .behaviour = DRILL_WAYPOINT, .player_count = 1000, .side_m = 40, .scene_count = 20});
    struct contender only = {.thread_count = 1};
    open_contender(&only, drill);
    double first_mb = stay_a_while(drill, only.sync), most_mb = first_mb;
    for (uint32_t scene = 1; scene < drill->plan.scene_count; scene++) {
        drill_move_all(drill, scene);
        most_mb = fmax(most_mb, stay_a_while(drill, only.sync));
    }
    printf("1,000 players in one scene: at most %.0f MB\n", first_mb);
    printf("through 20 scenes: at most %.0f MB (%.2f times as much), and %.0f MB at the end\n",
           most_mb, most_mb / first_mb, (double)process_resident_bytes() / 1e6);
    close_contender(&only);
    drill_destroy(drill);
}

int main(int argc, char **argv)
{
    const struct drill_plan mixed = {
        .behaviour = DRILL_MIXED, .player_count = 10000, .monster_count = 100000, .side_m = 2024};
    const struct drill_plan brawl = {.behaviour = DRILL_BRAWL, .player_count = 1000, .side_m = 30};
    struct contender contenders[] = {{.thread_count = 1}, {.thread_count = 2}};
    bool is_alone = argc == 3 && strcmp(argv[2], "--one-thread") == 0;
    const char *name = argc == 2 || is_alone ? argv[1] : "";
    process_prefer_huge_pages();
    if (strcmp(name, "mixed") == 0) {
        compare(mixed, contenders, is_alone ? 1 : 2);
    } else if (strcmp(name, "brawl") == 0) {
        compare(brawl, contenders, is_alone ? 1 : 2);
    } else if (strcmp(name, "tour") == 0) {
        tour();
    } else {
        fputs("usage: sync_bench mixed|brawl|tour [--one-thread]\n", stderr);
        return 2;
    }
    return 0;
}
