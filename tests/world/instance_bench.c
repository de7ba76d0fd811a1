/* Opens and closes 10,000 copies of a data folder's first instanced scene, one after another, and
 * then holds 1,000 open at once. It fails when the loop leaves memory behind, or when the median
 * tick that opens a copy takes longer than a tick may. */
#include "stage.h"

#include <malloc.h>
#include <stdio.h>

#include <common/array.h>
#include <common/clock.h>

enum {
    COPIES = 10000,
    COPIES_AT_ONCE = 1000,
    WARM_UP_COPIES = 1000, /* over which the engine's own lists grow to their size */
    TICK_MS = 100,
};

static double heap_kib(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / 1024;
}

static double run_timed_tick(void)
{
    uint64_t start_ns = thread_cpu_ns();
    tick(1);
    return ns_to_ms(thread_cpu_ns() - start_ns);
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void send_to(const char *name, const struct scene_plan *plan)
{
    ORDER(name, TELEPORT, .teleport = MAKE(Place, place, .scene = (char *)plan->name));
}

/* The player stays for a second, so that the copy's monsters wake. */
static double open_and_close(const struct content *content, const struct scene_plan *plan)
{
    send_to("ann", plan);
    double opening_ms = run_timed_tick();
    tick(10);
    send_to("ann", content->scenes);
    tick(3);
    forget_messages();
    return opening_ms;
}

static bool measure_loop(const struct content *content, const struct scene_plan *plan)
{
    static double opening_ms[COPIES];
    COMMAND(0, JOIN, .join = RECORD("ann", .hp = 0));
    tick(1);
    for (int i = 0; i < WARM_UP_COPIES; i++)
        open_and_close(content, plan);
    double before_kib = heap_kib();
    for (int i = 0; i < COPIES; i++)
        opening_ms[i] = open_and_close(content, plan);
    double after_kib = heap_kib();
    assert_near(counter_value("instances_opened_total"), WARM_UP_COPIES + COPIES, 0);
    assert_near(counter_value("instances"), 0, 0);

    qsort(opening_ms, COPIES, sizeof *opening_ms, compare_doubles);
    printf("a tick that opens a copy of %s: median %.3f ms of CPU, longest %.3f ms\n", plan->name,
           opening_ms[COPIES / 2], opening_ms[COPIES - 1]);
    printf("heap before and after %d copies: %.0f KiB, %.0f KiB\n", COPIES, before_kib, after_kib);
    const double slack_kib = COPIES * 16.0 / 1024; /* half of the smallest allocation a copy */
    return after_kib - before_kib < slack_kib && opening_ms[COPIES / 2] < TICK_MS;
}

static void measure_crowd(const struct scene_plan *plan)
{
    double before_kib = heap_kib();
    for (int i = 0; i < COPIES_AT_ONCE; i++) {
        char name[32];
        snprintf(name, sizeof name, "solo%d", i);
        COMMAND(0, JOIN, .join = RECORD(name, .hp = 0));
        send_to(name, plan);
    }
    tick(2);
    forget_messages();
    assert_near(counter_value("instances"), COPIES_AT_ONCE, 0);
    printf("%d open at once: %.0f KiB each, with its player and %zu others\n", COPIES_AT_ONCE,
           (heap_kib() - before_kib) / COPIES_AT_ONCE,
           world_scene(the_world(), the("solo0")->scene_index).entities.count - 1);
}

/* Their monsters would wake one by one, and take memory of their own. */
static void empty_other_scenes(const struct content *content, const struct scene_plan *plan)
{
    for (size_t i = 0; i < content->scene_count; i++) {
        struct scene_plan *other = (struct scene_plan *)&content->scenes[i];
        if (other != plan)
            other->camp_count = other->npc_count = 0;
    }
}

int main(int argc, char **argv)
{
    struct content *content = content_load(argc > 1 ? argv[1] : SOURCE_DIR "/data", NULL, stderr);
    if (!content)
        return 2;
    struct scene_plan *plan = NULL;
    for (size_t i = content->scene_count; i-- > 1;)
        if (content->scenes[i].is_instanced)
            plan = (struct scene_plan *)&content->scenes[i];
    if (!plan || content->scenes[0].is_instanced) {
        fputs("instance_bench: it needs an instanced scene, and a first one that is not\n", stderr);
        content_free(content);
        return 2;
    }
    plan->idle_ms = TICK_MS;
    empty_other_scenes(content, plan);
    stage_open(NULL);
    use_content(content);
    bool has_passed = measure_loop(content, plan);
    measure_crowd(plan);
    stage_close(NULL);
    content_free(content);
    if (!has_passed)
        fputs("instance_bench: memory grew, or opening a copy overran a tick\n", stderr);
    return !has_passed;
}
