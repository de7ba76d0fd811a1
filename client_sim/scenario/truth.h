/* The server's own account of the latest tick, and the names behind ids. */
#pragma once

#include <proto/control.pb-c.h>

#include "values.h"

extern const struct key TRUTH_KEYS[];

/* Starts zeroed. */
struct truth {
    /* Arrays of facts. An entity's are those of TRUTH_KEYS, with "name", "id", "kind", "instance"
     * and the "properties" that are off their default. */
    json_t *entities;
    json_t *effects; /* projectiles and areas, each named after its skill */
    json_t *notes;   /* "kind", "text", "scene", "instance", "subject", "other" and "area" */

    json_t *property_defaults;
    json_t *names; /* by id, of all that there has been; null for an effect. No id is used twice. */
};

void truth_update(struct truth *truth, const Sl__Truth *latest);
void truth_free(struct truth *truth);

const char *truth_name_of_id(const struct truth *truth, uint32_t id);
bool truth_is_effect(const struct truth *truth, uint32_t id);

/* A copy of an entity's facts that has every property that the statement names. */
json_t *truth_with_defaults(const struct truth *truth, const json_t *entity,
                            const struct statement *statement);

/* What a map places can share a name, so this prefers the one nearest to `origin`, which may be
 * NULL. Returns NULL when there is none. */
const json_t *entities_find(const json_t *entities, const char *name, const json_t *origin);

/* Infinite between scenes, and between copies of one. */
float entities_distance_m(const json_t *a, const json_t *b);
