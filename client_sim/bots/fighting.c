#include "moves.h"

#include <string.h>

enum {
    SEARCH_RADIUS_M = 30,
    SEARCH_INTERVAL_MS = 1500,
    CHASE_INTERVAL_MS = 500,
    CAST_INTERVAL_MS = 1000,
    /* A bot cannot tell where players may hurt each other, so it tries only now and then. */
    SEARCHES_PER_DUEL = 4
};

/* Of a skill's reach, since both sides move before the server judges. */
static const float SAFE_SHARE = 0.8F;

/* 0 when there is none. */
static uint32_t nearest_of_kind(const struct senses *senses, Sl__EntityKind kind)
{
    uint32_t nearest_id = 0;
    float nearest_m = SEARCH_RADIUS_M;
    for (size_t i = 0; i < senses->entity_count; i++) {
        struct sighting other = senses->entity_at(senses->context, i);
        if (other.kind != kind || !other.can_fight || other.id == senses->self.id)
            continue;
        float distance_m = vec2_distance(other.position, senses->self.position);
        if (distance_m < nearest_m) {
            nearest_m = distance_m;
            nearest_id = other.id;
        }
    }
    return nearest_id;
}

/* It does damage, or gives foes a status such as a stun. */
static bool is_harmful(const Sl__Welcome *welcome, const Sl__SkillInfo *skill)
{
    for (size_t i = 0; i < welcome->n_statuses; i++)
        if (welcome->statuses[i]->side == SL__STATUS_INFO__SIDE__FOES &&
            strcmp(welcome->statuses[i]->name, skill->status) == 0)
            return true;
    return skill->damage > 0;
}

static bool is_aimed(const Sl__Welcome *welcome, const Sl__SkillInfo *skill)
{
    return is_harmful(welcome, skill) &&
           (skill->shape != SL__SKILL_INFO__SHAPE__CIRCLE || skill->range_m > 0);
}

static bool reaches(const Sl__Welcome *welcome, const Sl__SkillInfo *skill, float distance_m)
{
    bool by_range = is_aimed(welcome, skill) && skill->shape != SL__SKILL_INFO__SHAPE__SECTOR &&
                    skill->shape != SL__SKILL_INFO__SHAPE__LINE;
    return !is_harmful(welcome, skill) ||
           distance_m <= SAFE_SHARE * (by_range ? skill->range_m : skill->radius_m);
}

static void cast(struct mind *mind, const struct senses *senses, uint32_t skill_id,
                 const struct sighting *target)
{
    const Sl__SkillInfo *skill = senses->welcome->skills[skill_id];
    Sl__CastIntent casting = SL__CAST_INTENT__INIT;
    casting.skill_id = skill_id;
    if (is_aimed(senses->welcome, skill) || skill->shape == SL__SKILL_INFO__SHAPE__SINGLE) {
        casting.aim_case = SL__CAST_INTENT__AIM_TARGET_ID;
        casting.target_id = is_harmful(senses->welcome, skill) ? target->id : senses->self.id;
    }
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_CAST;
    intent.cast = &casting;
    senses->send(senses->context, &intent);

    mind->skill_ready_ticks[skill_id % COOLDOWN_SLOTS] =
        tick_after_ms(mind, senses, skill->windup_ms + skill->cooldown_ms);
    uint32_t pause_ms = CAST_INTERVAL_MS / 2 + rng_below(&mind->rng, CAST_INTERVAL_MS);
    mind->next_cast_tick = tick_after_ms(mind, senses, skill->windup_ms + pause_ms);
}

/* Tries one skill at random, so over a few ticks it uses any that would work. */
static void try_a_skill(struct mind *mind, const struct senses *senses,
                        const struct sighting *target)
{
    if (mind->tick < mind->next_cast_tick || senses->welcome->n_skills == 0)
        return;
    uint32_t skill_id = rng_below(&mind->rng, (uint32_t)senses->welcome->n_skills);
    float distance_m = vec2_distance(target->position, senses->self.position);
    if (mind->tick >= mind->skill_ready_ticks[skill_id % COOLDOWN_SLOTS] &&
        (!senses->can_cast || senses->can_cast(senses->context, skill_id)) &&
        reaches(senses->welcome, senses->welcome->skills[skill_id], distance_m))
        cast(mind, senses, skill_id, target);
}

static void chase(struct mind *mind, const struct senses *senses, struct vec2 prey)
{
    const float close_m = 1.5F;
    if (mind->tick < mind->next_chase_tick || vec2_distance(prey, senses->self.position) < close_m)
        return;
    mind->next_chase_tick = tick_after_ms(mind, senses, CHASE_INTERVAL_MS);
    walk_to(mind, senses, prey);
}

/* Searching reads the whole view, so it is done only every so often. */
static bool choose_target(struct mind *mind, const struct senses *senses, uint32_t duel_odds,
                          struct sighting *target)
{
    if (mind->tick >= mind->next_search_tick) {
        uint32_t pause_ms = SEARCH_INTERVAL_MS / 2 + rng_below(&mind->rng, SEARCH_INTERVAL_MS);
        mind->next_search_tick = tick_after_ms(mind, senses, pause_ms);
        mind->target_id = nearest_of_kind(senses, SL__ENTITY_KIND__KIND_MONSTER);
        if (!mind->target_id && rng_below(&mind->rng, duel_odds) == 0)
            mind->target_id = nearest_of_kind(senses, SL__ENTITY_KIND__KIND_PLAYER);
    }
    return senses->self.can_fight && mind->target_id &&
           senses->find(senses->context, mind->target_id, target) && target->can_fight;
}

bool hunt(struct mind *mind, const struct senses *senses)
{
    struct sighting target;
    if (!choose_target(mind, senses, SEARCHES_PER_DUEL, &target))
        return false;
    chase(mind, senses, target.position);
    try_a_skill(mind, senses, &target);
    return true;
}

void fight_in_place(struct mind *mind, const struct senses *senses)
{
    struct sighting target;
    if (choose_target(mind, senses, 1, &target))
        try_a_skill(mind, senses, &target);
}
