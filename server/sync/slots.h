/* Arrays with an item for each of the world's slots. */
#pragma once

#include <common/array.h>
#include <world/view.h>

/* Lengthens a growable array with zeros. It is never left empty, so slot 0 can always be read. */
#define COVER_SLOTS(array, world)                                                                  \
    do {                                                                                           \
        size_t missing = world_slot_limit(world) + 1 - arrlenu(array);                             \
        if (arrlenu(array) <= world_slot_limit(world))                                             \
            memset(arraddnptr(array, missing), 0, missing * sizeof *(array));                      \
    } while (0)
