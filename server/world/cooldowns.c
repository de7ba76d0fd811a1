#include "cooldowns.h"

enum {
    MAX_ABSENTEES = 65536 /* one more pushes out the one who left first */
};

static struct cooldown *find_cooldown(const struct entity *caster, const struct skill *skill)
{
    for (size_t i = 0; i < arrlenu(caster->cooldowns); i++)
        if (caster->cooldowns[i].skill == skill)
            return &caster->cooldowns[i];
    return NULL;
}

bool cooldown_is_over(const struct entity *caster, const struct skill *skill)
{
    const struct cooldown *cooldown = find_cooldown(caster, skill);
    return !cooldown || cooldown->ready_tick <= world_of(caster)->tick;
}

void cooldown_start(struct entity *caster, const struct skill *skill)
{
    if (skill->cooldown_ms == 0)
        return;
    struct cooldown *cooldown = find_cooldown(caster, skill);
    if (!cooldown)
        cooldown = arraddnptr(caster->cooldowns, 1);
    *cooldown = (struct cooldown){skill, tick_after_ms(world_of(caster), skill->cooldown_ms)};
}

/* ---- Over a logout ---- */

static bool any_runs(const struct cooldown *cooldowns, uint32_t tick)
{
    for (size_t i = 0; i < arrlenu(cooldowns); i++)
        if (cooldowns[i].ready_tick > tick)
            return true;
    return false;
}

static void forget(struct world *world, struct absentee *absentee)
{
    hash_map_remove(&world->absentees, KEY_OF(absentee->player_id));
    arrfree(absentee->cooldowns);
    free(absentee);
}

static void make_room(struct world *world)
{
    while (world->absentees) {
        struct absentee *first = hash_map_value(world->absentees);
        if (hash_map_count(world->absentees) < MAX_ABSENTEES &&
            any_runs(first->cooldowns, world->tick))
            return;
        forget(world, first);
    }
}

void cooldowns_put_aside(struct entity *entity)
{
    struct world *world = world_of(entity);
    if (!any_runs(entity->cooldowns, world->tick))
        return;
    make_room(world);
    struct absentee *absentee = allocate_zeroed(1, sizeof *absentee);
    *absentee = (struct absentee){entity->state.player_id, entity->cooldowns};
    entity->cooldowns = NULL;
    hash_map_add(&world->absentees, KEY_OF(absentee->player_id), absentee);
}

void cooldowns_take_back(struct entity *entity)
{
    struct world *world = world_of(entity);
    struct absentee *absentee = hash_map_find(world->absentees, KEY_OF(entity->state.player_id));
    if (!absentee)
        return;
    entity->cooldowns = absentee->cooldowns;
    absentee->cooldowns = NULL;
    forget(world, absentee);
}

void cooldowns_forget_absentees(struct world *world)
{
    while (world->absentees)
        forget(world, hash_map_value(world->absentees));
}
