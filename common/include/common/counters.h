/* How a module reports its figures, for /metrics and the control channel alike. */
#pragma once

#include <jansson.h>

/* A name that ends in "_total" only counts up; any other is a gauge. Rows of one name come
 * together and differ in their label. Every string outlives the list. */
struct counter {
    const char *name; /* such as "sent_bytes_total" */
    const char *help;
    double value;
    const char *label_name, *label; /* NULL for none */
};

/* Each appends to a growable array (see common/array.h). */
void counter_add(struct counter **list, const char *name, const char *help, double value);
void counter_add_labelled(struct counter **list, const char *name, const char *help,
                          const char *label_name, const char *label, double value);

/* An object that the caller owns: a number for each name, or an object of them by label. */
json_t *counters_json(const struct counter *list);
