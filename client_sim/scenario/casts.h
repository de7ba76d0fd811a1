/* The latest casts and where everyone stood for them, to explain a failed expectation. */
#pragma once

#include "stage.h"

struct logged_cast {
    const struct statement *statement;
    uint32_t tick;          /* in which it started */
    uint32_t end_tick;      /* of its wind-up; the same if it has none, or was refused */
    uint32_t seen_tick;     /* that one, or the latest if it is still to come */
    json_t *before, *after; /* the entities on either side of that tick */
    json_t *refusals;       /* the causes that its caster was given for that skill */
};

void cast_log_add(struct stage *stage, const struct statement *statement);

/* After each tick. */
void cast_log_follow(struct stage *stage);

/* Describes the latest that may bear on it, with the distance and bearing of its target and of the
 * entities that the expectation names. */
void cast_log_explain(const struct stage *stage, const struct statement *expectation);

void cast_log_free(struct stage *stage);
