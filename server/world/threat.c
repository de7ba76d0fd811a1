#include "threat.h"

static struct threat *find_or_add(struct threat_table *table, const struct entity *enemy)
{
    struct threat *least = table->threats;
    for (uint32_t i = 0; i < table->count; i++) {
        if (table->threats[i].serial == enemy->state.serial)
            return &table->threats[i];
        if (table->threats[i].amount < least->amount)
            least = &table->threats[i];
    }
    struct threat *added = table->count < MAX_THREATS ? &table->threats[table->count++] : least;
    *added = (struct threat){enemy->state.slot, enemy->state.serial, 0};
    return added;
}

void threat_add(struct threat_table *table, const struct entity *enemy, uint32_t amount)
{
    struct threat *threat = find_or_add(table, enemy);
    threat->amount = amount > UINT32_MAX - threat->amount ? UINT32_MAX : threat->amount + amount;
}

struct entity *threat_pick_target(struct threat_table *table, const struct scene *scene)
{
    struct entity *top = NULL;
    uint32_t top_amount = 0, kept = 0;
    for (uint32_t i = 0; i < table->count; i++) {
        struct threat threat = table->threats[i];
        struct entity *entity = scene->world->slots[threat.slot];
        if (!entity || entity->state.serial != threat.serial || entity->scene != scene ||
            !entity_is_alive(entity))
            continue;
        table->threats[kept++] = threat;
        if (!top || threat.amount > top_amount) {
            top = entity;
            top_amount = threat.amount;
        }
    }
    table->count = kept;
    return top;
}
