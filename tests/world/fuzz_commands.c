/* The input is framed Commands, as in a journal. An empty frame ends a tick. */
#include <stdio.h>
#include <stdlib.h>

#include <world/world.h>

#include "invariants.h"
#include "sample_content.h"

enum {
    MAX_TICKS = 200,
    CLOSING_TICKS = 12
};

static void run_checked_tick(struct world *world, struct bytes commands)
{
    run_tick(world, commands);
    const char *fault = find_broken_invariant(world);
    if (fault) {
        fprintf(stderr, "%s\n", fault);
        abort();
    }
}

/* Takes frames up to an empty one, or else all that is left. */
static struct bytes take_tick(struct bytes *input)
{
    struct bytes tick = *input, body;
    do {
        if (frame_take(input, input->size, &body) != FRAME_READY) {
            input->size = 0;
            return tick;
        }
    } while (body.size > 0);
    tick.size -= input->size;
    return tick;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct world_options options = {.content = sample_content(), .tick_hz = 10};
    sample_shrink_maze(24); /* every run cuts it into rooms again */
    sample_add_wall(20, 0, 21, 15);
    sample_add_wall(0, 18, 24, 19);
    struct failure failure;
    struct world *world = world_create(&options, &failure);

    struct bytes input = {data, size};
    while (input.size > 0 && world_tick(world) < MAX_TICKS)
        run_checked_tick(world, take_tick(&input));
    for (int i = 0; i < CLOSING_TICKS; i++)
        run_checked_tick(world, (struct bytes){0});
    world_hash(world);
    world_destroy(world);
    return 0;
}
