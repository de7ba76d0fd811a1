#include "threat.h"

#include <game/creatures.h>

bool monsters_can_notice(const struct entity *player)
{
    return is_alive(player) && !entity_is_hidden(player) && !creature_has_grace(player);
}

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

void threat_prune(struct entity *monster,
                  bool (*keeps)(const struct entity *monster, const struct entity *enemy))
{
    struct threat_table *table = &monster_of(monster)->threat;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < table->count; i++) {
        struct threat threat = table->threats[i];
        const struct entity *enemy = sim_of(monster)->slots[threat.slot];
        bool is_here = enemy && enemy->state.serial == threat.serial && !enemy->state.removed &&
                       enemy->scene == monster->scene;
        if (is_here && monsters_can_notice(enemy) && (!keeps || keeps(monster, enemy)))
            table->threats[kept++] = threat;
    }
    table->count = kept;
}

const struct threat *threat_top(const struct threat_table *table)
{
    const struct threat *top = NULL;
    for (uint32_t i = 0; i < table->count; i++)
        if (!top || table->threats[i].amount > top->amount)
            top = &table->threats[i];
    return top;
}
