#include <game/buffs.h>

static struct view_radii view_of(const struct entity *player)
{
    const struct player *own = player_of(player);
    struct view_radii view = own->has_own_view ? own->own_view : plan_of(player)->view;
    if (view.level_count > 0) {
        float *farthest_m = &view.radii_m[view.level_count - 1];
        *farthest_m = fmaxf(*farthest_m, own->creature.flight_view_m);
    }
    return view;
}

void buffs_refresh(struct entity *creature)
{
    const struct creature *own = creature_of(creature);
    if (!entity_is_present(creature))
        return;
    creature->state.look = own->disguise_look ? own->disguise_look : own->own_look;
    if (is_player(creature))
        entity_set_view(creature, view_of(creature));
    entity_mark_changed(creature);
}

static void start(struct entity *creature, const struct skill *skill, struct timer *timer,
                  enum timer_purpose purpose)
{
    timer_start(timer, creature, (uint8_t)purpose, BEFORE_MOVING,
                tick_after_ms(sim_of(creature), skill->duration_ms));
    buffs_refresh(creature);
}

void buff_start_flight(struct entity *creature, const struct skill *skill)
{
    creature_of(creature)->flight_view_m = skill->view_m;
    start(creature, skill, &creature_of(creature)->flight, TIMER_FLIGHT);
}

void buff_end_flight(struct entity *creature)
{
    timer_stop(&creature_of(creature)->flight);
    creature_of(creature)->flight_view_m = 0;
    buffs_refresh(creature);
}

void buff_start_disguise(struct entity *creature, const struct skill *skill)
{
    creature_of(creature)->disguise_look = skill->look;
    start(creature, skill, &creature_of(creature)->disguise, TIMER_DISGUISE);
}

void buff_end_disguise(struct entity *creature)
{
    timer_stop(&creature_of(creature)->disguise);
    creature_of(creature)->disguise_look = 0;
    buffs_refresh(creature);
}

void buffs_end(struct entity *creature)
{
    if (timer_is_running(&creature_of(creature)->flight))
        buff_end_flight(creature);
    if (timer_is_running(&creature_of(creature)->disguise))
        buff_end_disguise(creature);
}
