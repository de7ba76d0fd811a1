#include "true_values.h"

#include <string.h>

static bool may_know(enum audience audience, uint8_t level, bool is_own)
{
    return audience == AUDIENCE_FAR || (audience == AUDIENCE_MIDDLE && level <= 2) ||
           (audience == AUDIENCE_NEAR && level == 1) || (audience == AUDIENCE_OWNER && is_own);
}

static bool shows(const struct sl_value *shown, enum property_type type, union property_value truth)
{
    if (type == PROPERTY_TEXT)
        return strcmp(shown->text, truth.text) == 0;
    return shown->number == (type == PROPERTY_FLOAT ? truth.number : (double)truth.integer);
}

static bool shows_statuses(const struct mirror *mirror, const struct world *world,
                           const struct entity_state *truth, uint8_t level)
{
    const struct sl_entity *shown = sl_client_find(mirror_library(mirror), truth->id);
    size_t count;
    const struct active_status *statuses = world_statuses(world, truth->slot, &count);
    count = level == 1 ? count : 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct sl_active_status *status = sl_entity_status_at(shown, i);
        if (!status || &world_content(world)->statuses[status->status_id] != statuses[i].status ||
            status->end_tick != statuses[i].end_tick)
            return false;
    }
    return !sl_entity_status_at(shown, (uint32_t)count);
}

const char *find_wrong_value(const struct mirror *mirror, const struct world *world,
                             const struct entity_state *truth, uint8_t level)
{
    const struct content *content = world_content(world);
    bool is_own = truth->id == mirror_scene(mirror).own_id;
    for (size_t i = 0; i < content->property_count; i++) {
        const struct property *property = &content->properties[i];
        const struct sl_value *shown = mirror_property(mirror, truth->id, property->name);
        if (may_know(property->audience, level, is_own) != (shown != NULL) ||
            (shown && !shows(shown, property->type, world_property(world, truth->slot, i))))
            return property->name;
    }
    return shows_statuses(mirror, world, truth, level) ? NULL : "statuses";
}

static uint32_t ready_tick_of(const struct world *world, uint32_t slot, const struct skill *skill)
{
    size_t count;
    const struct cooldown *cooldowns = world_cooldowns(world, slot, &count);
    for (size_t i = 0; i < count; i++)
        if (cooldowns[i].skill == skill)
            return cooldowns[i].ready_tick;
    return 0;
}

const char *find_wrong_skill(const struct mirror *mirror, const struct world *world, uint32_t slot)
{
    const struct content *content = world_content(world);
    struct skill_list own = world_skills(world, slot);
    for (uint32_t id = 0; id < content->skill_count; id++) {
        const struct sl_skill *shown = sl_client_skill(mirror_library(mirror), id);
        bool is_own = own.is_any;
        for (size_t i = 0; i < own.count; i++)
            is_own |= own.skills[i] == &content->skills[id];
        uint32_t ready_tick = ready_tick_of(world, slot, &content->skills[id]);
        bool are_both_ready =
            shown->ready_tick <= world_tick(world) && ready_tick <= world_tick(world);
        if (shown->is_own != is_own || (shown->ready_tick != ready_tick && !are_both_ready))
            return content->skills[id].name;
    }
    return NULL;
}
