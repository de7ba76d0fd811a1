#include "effects.h"

#include <proto/heading.h>

#include <game/creatures.h>

bool effects_have_room(const struct entity *caster)
{
    return creature_of(caster)->effect_count < MAX_EFFECTS_PER_CASTER &&
           !sim_is_full(sim_of(caster));
}

struct entity *effect_create(const struct strike *strike, enum kind kind)
{
    struct entity *entity = entity_create(strike->scene, (uint8_t)kind, "", sizeof(struct effect));
    struct effect *effect = effect_of(entity);
    effect->state = (struct effect_state){.skill = strike->skill, .caster = strike->caster};
    effect->area = strike->area;
    effect->start_tick = sim_of(entity)->tick;
    entity->categories = CATEGORY_EFFECT;
    entity->state.look = (uint32_t)(strike->skill - game_of(entity)->content->skills);
    entity->state.heading = heading_of(strike->area.direction);
    entity_enter_scene(entity, strike->area.origin);

    struct entity *caster = entity_find(sim_of(entity), strike->caster.id);
    if (caster)
        creature_of(caster)->effect_count++;
    return entity;
}

void effect_release(struct entity *effect)
{
    timer_stop(&effect_of(effect)->timer);
    struct entity *caster = entity_find(sim_of(effect), effect_of(effect)->state.caster.id);
    if (caster)
        creature_of(caster)->effect_count--;
}

struct strike effect_strike(struct entity *effect)
{
    struct effect *own = effect_of(effect);
    const struct entity *caster = entity_find(sim_of(effect), own->state.caster.id);
    if (caster && entity_is_present(caster))
        own->state.caster = actor_of(caster);
    return (struct strike){effect->scene, own->state.skill, own->state.caster, own->area, 0};
}
