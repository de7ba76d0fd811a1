/* The world's insides, which only this folder sees. Lists are growable arrays (common/array.h). */
#pragma once

#include <game/types.h>
#include <proto/arena.h>
#include <proto/command.pb-c.h>
#include <script/scripts.h>

struct world {
    struct game *game;
    struct scripts *scripts;
    struct arena command_arena;

    /* Of this tick. */
    Sl__Save save;
    void **save_parts; /* the allocations behind it */
    uint32_t order_count;
    char **order_errors;
    uint32_t *failed_orders;
    struct failure reload_failure;
};
