/* An entity's values of the declared properties. One that is at its default is not stored. */
#pragma once

#include <sim/types.h>

/* Text lasts until that property next changes. */
union property_value property_get(const struct entity *entity, uint32_t index);

/* Holds a number within its limits, and copies text. A float must not be NaN, and text must be at
 * most MAX_PROPERTY_TEXT_BYTES. */
void property_set(struct entity *entity, uint32_t index, union property_value value);

/* A number of either type. */
double property_get_number(const struct entity *entity, uint32_t index);
void property_set_number(struct entity *entity, uint32_t index, double number);

bool property_values_are_equal(const struct property *property, union property_value a,
                               union property_value b);

/* Puts every value at its default, from which those with a `regen` start to change. */
void properties_reset(struct entity *entity);

/* For the engine. */
void properties_regenerate(struct sim *sim);
void properties_drop_defaults(struct entity *entity);
void properties_free(struct entity *entity);
