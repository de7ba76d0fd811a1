#include <common/counters.h>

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
