#include "carried.h"

#include <game/buffs.h>
#include <game/creatures.h>
#include <game/events.h>
#include <game/statuses.h>

#include "values.h"

/* ---- Out ---- */

/* 0 for a tick that has come. */
static uint32_t ms_until(const struct sim *sim, uint32_t tick)
{
    uint64_t ms = tick > sim->tick ? (uint64_t)(tick - sim->tick) * 1000 / sim->options.tick_hz : 0;
    return ms < UINT32_MAX ? (uint32_t)ms : UINT32_MAX;
}

#define NEW(allocator, count, item)                                                                \
    (allocator)->alloc((allocator)->allocator_data, (count) * sizeof(item))

static Sl__Carried__TimeLeft *time_left(ProtobufCAllocator *allocator, const char *name,
                                        uint32_t left_ms)
{
    Sl__Carried__TimeLeft *time = NEW(allocator, 1, *time);
    sl__carried__time_left__init(time);
    time->name = (char *)name;
    time->left_ms = left_ms;
    return time;
}

static void save_timers(const struct entity *player, Sl__Carried *carried,
                        ProtobufCAllocator *allocator)
{
    const struct creature *own = creature_of(player);
    const struct sim *sim = sim_of(player);
    carried->cooldowns = NEW(allocator, arrlenu(own->cooldowns), void *);
    for (size_t i = 0; i < arrlenu(own->cooldowns); i++)
        if (own->cooldowns[i].ready_tick > sim->tick)
            carried->cooldowns[carried->n_cooldowns++] =
                time_left(allocator, own->cooldowns[i].skill->name,
                          ms_until(sim, own->cooldowns[i].ready_tick));

    carried->script_timers = NEW(allocator, arrlenu(own->script_timers), void *);
    for (size_t i = 0; i < arrlenu(own->script_timers); i++)
        carried->script_timers[carried->n_script_timers++] =
            time_left(allocator, own->script_timers[i]->name,
                      ms_until(sim, own->script_timers[i]->timer.due_tick));
    carried->flight_left_ms = ms_until(sim, own->flight.due_tick);
    carried->disguise_left_ms = ms_until(sim, own->disguise.due_tick);
}

static Sl__Carried__Skills *save_skills(const struct creature *own, ProtobufCAllocator *allocator)
{
    Sl__Carried__Skills *skills = NEW(allocator, 1, *skills);
    sl__carried__skills__init(skills);
    skills->names = NEW(allocator, arrlenu(own->own_skills), char *);
    for (size_t i = 0; i < arrlenu(own->own_skills); i++)
        skills->names[skills->n_names++] = (char *)own->own_skills[i]->name;
    return skills;
}

Sl__Carried *carried_save(const struct entity *player, ProtobufCAllocator *allocator)
{
    const struct creature *own = creature_of(player);
    Sl__Carried *carried = NEW(allocator, 1, *carried);
    sl__carried__init(carried);
    carried->is_travelling = player_of(player)->bound_for.plan != NULL;
    carried->max_hp = player->state.max_hp;
    carried->defence = own->defence;
    carried->speed_m_s = own->base_speed_m_s;
    carried->flight_view_m = own->flight_view_m;
    carried->disguise_look = own->disguise_look;
    carried->own_skills = own->has_own_skills ? save_skills(own, allocator) : NULL;
    save_timers(player, carried, allocator);
    return carried;
}

/* ---- In ---- */

static void restore_properties(struct entity *player, const Sl__Carried *carried)
{
    const struct content *content = game_of(player)->content;
    for (size_t i = 0; i < carried->n_properties; i++) {
        const struct property *property =
            content_find_property(content, carried->properties[i]->name);
        union property_value value;
        struct value_text text;
        if (property && read_value(carried->properties[i]->value, property->type, &value, &text))
            property_set(player, (uint32_t)(property - content->properties), value);
    }
}

static void restore_timers(struct entity *player, const Sl__Carried *carried)
{
    struct creature *own = creature_of(player);
    arrclear(own->cooldowns); /* from an earlier stay on this node */
    for (size_t i = 0; i < carried->n_cooldowns; i++) {
        const Sl__Carried__TimeLeft *time = carried->cooldowns[i];
        const struct skill *skill = content_find_skill(game_of(player)->content, time->name);
        if (skill)
            arrput(own->cooldowns,
                   ((struct cooldown){skill, tick_after_ms(sim_of(player), time->left_ms)}));
    }
    for (size_t i = 0; i < carried->n_script_timers; i++)
        script_timer_start(player, carried->script_timers[i]->name,
                           carried->script_timers[i]->left_ms);
    if (carried->flight_left_ms && is_distance(carried->flight_view_m))
        buff_start_flight(player, &(struct skill){.view_m = carried->flight_view_m,
                                                  .duration_ms = carried->flight_left_ms});
    if (carried->disguise_left_ms)
        buff_start_disguise(player, &(struct skill){.look = carried->disguise_look,
                                                    .duration_ms = carried->disguise_left_ms});
}

static void restore_skills(struct entity *player, const Sl__Carried__Skills *carried)
{
    const struct skill **skills = NULL;
    for (size_t i = 0; i < carried->n_names; i++) {
        const struct skill *skill = content_find_skill(game_of(player)->content, carried->names[i]);
        if (skill)
            arrput(skills, skill);
    }
    creature_set_skills(player, skills, arrlenu(skills));
    arrfree(skills);
}

void carried_restore(struct entity *player, const Sl__Carried *carried)
{
    if (carried->max_hp > 0 && carried->max_hp >= player->state.hp)
        player->state.max_hp = carried->max_hp;
    creature_of(player)->defence = carried->defence;
    if (is_distance(carried->speed_m_s))
        creature_of(player)->base_speed_m_s = carried->speed_m_s;
    statuses_refresh(player);
    restore_properties(player, carried);
    restore_timers(player, carried);
    if (carried->own_skills)
        restore_skills(player, carried->own_skills);
}
