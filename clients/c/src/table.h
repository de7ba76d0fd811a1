/* The entities that a client knows, in the protocol's order and by id. */
#pragma once

#include "state.h"

/* NULL for one that is not in the table. */
struct entity *sli_find(const struct sl_client *client, uint32_t id);

/* Appends one that is not in the table yet, and takes over its name. NULL if memory ran out. */
struct entity *sli_add(struct sl_client *client, const struct entity *entity);

/* Tells the caller that it left, and moves the last entity into its place. */
void sli_remove(struct sl_client *client, uint32_t place);
void sli_remove_all(struct sl_client *client);

/* Makes them on first use. NULL if memory ran out. */
struct entity_extras *sli_extras(struct sl_client *client, struct entity *entity);

void sli_free_value(struct sl_value value);
void sli_free_table(struct table *table);
