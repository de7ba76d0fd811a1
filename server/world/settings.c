#include "orders.h"

#include <proto/heading.h>
#include <proto/text.h>

#include "combat.h"
#include "movement.h"
#include "realm.h"
#include "values.h"

static bool is_view(const Sl__Settings__View *view)
{
    if (view->n_radii_m > MAX_VIEW_LEVELS || !is_distance(view->margin_m))
        return false;
    for (size_t i = 0; i < view->n_radii_m; i++)
        if (!is_distance(view->radii_m[i]) || (i > 0 && view->radii_m[i] <= view->radii_m[i - 1]))
            return false;
    return true;
}

static bool is_group_name(const char *name)
{
    return !*name || name_is_valid(bytes_of_text(name));
}

static const char *find_fault(const struct entity *entity, const Sl__Settings *settings)
{
    if (settings->has_max_hp_case && settings->max_hp == 0)
        return "max_hp must be at least 1";
    if (settings->has_hp_case && settings->hp == 0 && entity->npc)
        return "an NPC cannot die";
    if (settings->has_speed_case && !is_distance(settings->speed_m_s))
        return "the speed must be from 0 to 1,000,000";
    if (settings->has_facing_case && !isfinite(settings->facing_deg))
        return "the facing is not finite";
    if (!entity->player && (settings->view || settings->has_guild_case || settings->has_party_case))
        return "only a player has a view, guild or party";
    if (settings->view && !is_view(settings->view))
        return "a view has at most three radii, nearest first, and a margin, none of them negative";
    if ((settings->has_guild_case && !is_group_name(settings->guild)) ||
        (settings->has_party_case && !is_group_name(settings->party)))
        return "that is not a valid name for a guild or party";
    return NULL;
}

static void set_max_hp(struct entity *entity, uint32_t max_hp)
{
    entity->state.max_hp = max_hp;
    if (entity->state.hp > max_hp)
        entity->state.hp = max_hp;
}

static void set_view(struct entity *entity, const Sl__Settings__View *view)
{
    entity->has_own_view = true;
    entity->own_view =
        (struct view_radii){.level_count = (uint32_t)view->n_radii_m, .margin_m = view->margin_m};
    for (size_t i = 0; i < view->n_radii_m; i++)
        entity->own_view.radii_m[i] = view->radii_m[i];
}

const char *settings_apply(struct entity *entity, const Sl__Settings *settings)
{
    const char *fault = find_fault(entity, settings);
    if (fault)
        return fault;
    if (settings->has_max_hp_case)
        set_max_hp(entity, settings->max_hp);
    if (settings->has_hp_case)
        combat_set_hp(entity, settings->hp);
    if (settings->has_defence_case)
        entity->defence = settings->defence;
    if (settings->has_speed_case)
        movement_set_pace(entity, settings->speed_m_s);
    if (settings->has_facing_case)
        movement_face(entity, heading_from_degrees(settings->facing_deg));
    if (settings->has_look_case)
        entity->own_look = settings->look;
    if (settings->has_guild_case)
        realm_assign(entity->player, SL__SCOPE__SCOPE_GUILD, settings->guild);
    if (settings->has_party_case)
        realm_assign(entity->player, SL__SCOPE__SCOPE_PARTY, settings->party);
    if (settings->view)
        set_view(entity, settings->view);
    entity_refresh_senses(entity);
    return NULL;
}
