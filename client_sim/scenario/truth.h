/* The server's own account of every entity, as of the latest tick, and the names behind ids. */
#pragma once

#include <proto/control.pb-c.h>

#include "values.h"

extern const struct key TRUTH_KEYS[];

/* Starts zeroed. */
struct truth {
    json_t *entities; /* an array of facts, each with its "name" and "id" too */
    json_t *names;    /* by id, of everything that there has been: no id is used twice */
};

void truth_update(struct truth *truth, const Sl__Truth *latest);
void truth_free(struct truth *truth);

const char *truth_name_of_id(const struct truth *truth, uint32_t id);

/* What a map places can share a name, so this prefers the one nearest to `origin`, which may be
 * NULL. Returns NULL when there is none. */
const json_t *entities_find(const json_t *entities, const char *name, const json_t *origin);

/* Infinite between scenes. */
float entities_distance_m(const json_t *a, const json_t *b);
