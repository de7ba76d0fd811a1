#include <common/counters.h>

#include <math.h>
#include <stdbool.h>

#include <common/array.h>

void counter_add(struct counter **list, const char *name, const char *help, double value)
{
    counter_add_labelled(list, name, help, NULL, NULL, value);
}

void counter_add_labelled(struct counter **list, const char *name, const char *help,
                          const char *label_name, const char *label, double value)
{
    struct counter counter = {name, help, value, label_name, label};
    arrput(*list, counter);
}

json_t *counters_json(const struct counter *list)
{
    json_t *all = json_object();
    for (size_t i = 0; i < arrlenu(list); i++) {
        const struct counter *counter = &list[i];
        bool is_whole = counter->value == floor(counter->value) && fabs(counter->value) < 0x1p53;
        json_t *value =
            is_whole ? json_integer((json_int_t)counter->value) : json_real(counter->value);
        if (!counter->label) {
            json_object_set_new(all, counter->name, value);
            continue;
        }
        if (!json_object_get(all, counter->name))
            json_object_set_new(all, counter->name, json_object());
        json_object_set_new(json_object_get(all, counter->name), counter->label, value);
    }
    return all;
}
