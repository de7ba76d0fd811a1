/* What scripts and the game's mechanics add to a tick. Each load runs in a world of its own, on the
 * same 5,000 monsters, and the worlds take turns. There are no clients, so sync is left out. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <common/array.h>
#include <common/clock.h>
#include <common/memory.h>
#include <common/statistics.h>
#include <invariants.h>
#include <world/world.h>

#include "scripted_content.h"

enum {
    MONSTER_COUNT = 5000,
    ROW_LENGTH = 200,
    WARM_UP_TICKS = 40,
    TIMED_TICKS = 200,
    SIDE_M = 1000,
};

/* A handler reads and writes a property, and starts its timer again. A bolt looks for a foe in each
 * of its 20 ticks, and is then cast again. Each status pulses once a second. */
static const char script_format[] =
    "local HANDLERS, BOLTS, STATUSES = %d, %d, %d\n"
    "sl.on_timer('count', function(e) e.count = e.count + 1 e:after(100, 'count') end)\n"
    "sl.on_timer('shoot', function(e) assert(e:cast('bolt')) e:after(2000, 'shoot') end)\n"
    "sl.on_timer('ail', function(e) e:apply(e, 'poison') e:apply(e, 'haste') end)\n"
    "sl.on_spawn('boar', function(e)\n"
    "    if e.id <= HANDLERS then e:after(100, 'count') end\n"
    "    if e.id <= BOLTS then e:after(100 + e.id %% 20 * 100, 'shoot') end\n"
    "    if e.id <= STATUSES / 2 then e:after(100 + e.id %% 10 * 100, 'ail') end\n"
    "end)\n";

struct load {
    const char *name;
    int handlers, projectiles, statuses;

    char *source;
    struct script script;
    struct scene_plan scene;
    struct content content;
    struct world *world;
    double tick_ms[TIMED_TICKS];
};

static void spawn_monsters(struct world *world)
{
    uint8_t *commands = NULL;
    for (int i = 0; i < MONSTER_COUNT; i++) {
        int column = i % ROW_LENGTH, row = i / ROW_LENGTH;
        Sl__Point point = SL__POINT__INIT;
        Sl__Place place = SL__PLACE__INIT;
        Sl__Spawn spawn = SL__SPAWN__INIT;
        Sl__Order order = SL__ORDER__INIT;
        Sl__Command command = SL__COMMAND__INIT;
        point.x = (float)(10 + 4 * column);
        point.y = (float)(10 + 4 * row);
        place.position = &point;
        spawn.kind = SL__ENTITY_KIND__KIND_MONSTER;
        spawn.monster_type = "boar";
        spawn.place = &place;
        order.body_case = SL__ORDER__BODY_SPAWN;
        order.spawn = &spawn;
        command.body_case = SL__COMMAND__BODY_ORDER;
        command.order = &order;
        frame_append(&commands, &command.base);
    }
    run_tick(world, (struct bytes){commands, arrlenu(commands)});
    arrfree(commands);
}

static void open_world(struct load *load)
{
    load->source = format_text(script_format, load->handlers, load->projectiles, load->statuses);
    load->content = *scripted_content(load->source, strlen(load->source));
    load->script = *load->content.scripts;
    load->scene = load->content.scenes[PLAIN];
    load->scene.ground = (struct ground){SIDE_M, SIDE_M, 0.5F, 2 * SIDE_M, 2 * SIDE_M, NULL};
    load->scene.portal_count = 0;
    load->content.scripts = &load->script;
    load->content.scenes = &load->scene;
    load->content.scene_count = 1;

    struct failure failure;
    load->world =
        world_create(&(struct world_options){.content = &load->content, .tick_hz = 10}, &failure);
    if (!load->world) {
        fprintf(stderr, "%s\n", failure.text);
        exit(EXIT_FAILURE);
    }
    spawn_monsters(load->world);
}

static double counter_of(const struct world *world, const char *name)
{
    struct counter *counters = NULL;
    double value = 0;
    world_report(world, &counters);
    for (size_t i = 0; i < arrlenu(counters); i++)
        value += strcmp(counters[i].name, name) == 0 ? counters[i].value : 0;
    arrfree(counters);
    return value;
}

/* The counts are the world's own, so the table shows the load that was really there. */
static bool print_row(struct load *load)
{
    double calls_before = counter_of(load->world, "script_calls_total");
    run_tick(load->world, (struct bytes){0});
    printf("%-12s %13.0f %11.0f %8.0f %9.2f %6.2f\n", load->name,
           counter_of(load->world, "script_calls_total") - calls_before,
           counter_of(load->world, "projectiles"), counter_of(load->world, "statuses"),
           percentile(load->tick_ms, TIMED_TICKS, 50), percentile(load->tick_ms, TIMED_TICKS, 99));
    return counter_of(load->world, "script_errors_total") == 0;
}

int main(void)
{
    static struct load loads[] = {
        {.name = "nothing"},
        {.name = "handlers", .handlers = 5000},
        {.name = "projectiles", .projectiles = 2000},
        {.name = "statuses", .statuses = 10000},
        {.name = "together", .handlers = 5000, .projectiles = 2000, .statuses = 10000},
    };
    for (size_t i = 0; i < COUNT_OF(loads); i++)
        open_world(&loads[i]);
    for (int tick = -WARM_UP_TICKS; tick < TIMED_TICKS; tick++) {
        for (size_t i = 0; i < COUNT_OF(loads); i++) {
            uint64_t started_ns = thread_cpu_ns();
            run_tick(loads[i].world, (struct bytes){0});
            loads[i].tick_ms[tick < 0 ? 0 : tick] = ns_to_ms(thread_cpu_ns() - started_ns);
        }
    }

    bool is_clean = true;
    puts("load         handler calls projectiles statuses median ms p99 ms");
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        is_clean &= print_row(&loads[i]);
        world_destroy(loads[i].world);
        free(loads[i].source);
    }
    if (!is_clean)
        fputs("a script failed, so these figures are not of the intended load\n", stderr);
    return is_clean ? EXIT_SUCCESS : EXIT_FAILURE;
}
