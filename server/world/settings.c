#include "settings.h"

#include <game/buffs.h>
#include <game/combat.h>
#include <game/players.h>
#include <proto/heading.h>
#include <proto/text.h>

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

/* With `is_trial`, it only checks them. */
static const char *set_properties(struct entity *creature, const Sl__Settings *settings,
                                  bool is_trial)
{
    const struct content *content = game_of(creature)->content;
    for (size_t i = 0; i < settings->n_properties; i++) {
        const struct property *property =
            content_find_property(content, settings->properties[i]->name);
        union property_value value;
        struct value_text room;
        if (!property)
            return "there is no such property";
        if (!read_value(settings->properties[i]->value, property->type, &value, &room))
            return "a value is not of its property's type, or is too large";
        if (!is_trial)
            property_set(creature, (uint32_t)(property - content->properties), value);
    }
    return NULL;
}

static const char *find_fault(struct entity *creature, const Sl__Settings *settings)
{
    if (settings->has_max_hp_case && settings->max_hp == 0)
        return "max_hp must be at least 1";
    if (settings->has_hp_case && settings->hp == 0 && creature->state.kind == KIND_NPC)
        return "an NPC cannot die";
    if (settings->has_speed_case && !is_distance(settings->speed_m_s))
        return "the speed must be from 0 to 1,000,000";
    if (settings->has_facing_case && !isfinite(settings->facing_deg))
        return "the facing is not finite";
    if (!is_player(creature) &&
        (settings->view || settings->has_guild_case || settings->has_party_case))
        return "only a player has a view, guild or party";
    if (settings->view && !is_view(settings->view))
        return "a view has at most three radii, nearest first, and a margin, none of them negative";
    if ((settings->has_guild_case && !is_group_name(settings->guild)) ||
        (settings->has_party_case && !is_group_name(settings->party)))
        return "that is not a valid name for a guild or party";
    return set_properties(creature, settings, true);
}

static struct view_radii read_view(const Sl__Settings__View *view)
{
    struct view_radii radii = {.level_count = (uint32_t)view->n_radii_m,
                               .margin_m = view->margin_m};
    for (size_t i = 0; i < view->n_radii_m; i++)
        radii.radii_m[i] = view->radii_m[i];
    return radii;
}

static void keep_for_respawns(struct monster_stats *stats, const Sl__Settings *settings)
{
    if (settings->has_max_hp_case)
        stats->max_hp = settings->max_hp;
    if (settings->has_hp_case && settings->hp > stats->max_hp)
        stats->max_hp = settings->hp;
    if (settings->has_defence_case)
        stats->defence = settings->defence;
    if (settings->has_speed_case)
        stats->speed_m_s = settings->speed_m_s;
    if (settings->has_look_case)
        stats->look = settings->look;
}

const char *settings_apply(struct entity *creature, const Sl__Settings *settings)
{
    struct social *social = game_of(creature)->social;
    const char *fault = find_fault(creature, settings);
    if (fault)
        return fault;
    if (settings->has_max_hp_case)
        combat_set_max_hp(creature, settings->max_hp);
    if (settings->has_hp_case)
        combat_set_hp(creature, settings->hp);
    if (settings->has_defence_case)
        creature_of(creature)->defence = settings->defence;
    if (settings->has_speed_case) {
        creature_of(creature)->base_speed_m_s = settings->speed_m_s;
        statuses_refresh(creature);
    }
    if (settings->has_facing_case)
        movement_face(creature, heading_from_degrees(settings->facing_deg));
    if (settings->has_look_case)
        creature_of(creature)->own_look = settings->look;
    if (settings->has_guild_case)
        social_assign(social, creature->state.player_id, GROUP_GUILD, settings->guild);
    if (settings->has_party_case)
        social_assign(social, creature->state.player_id, GROUP_PARTY, settings->party);
    if (settings->view)
        player_set_view(creature, read_view(settings->view));
    set_properties(creature, settings, false);
    if (is_monster(creature))
        keep_for_respawns(&monster_of(creature)->born_with, settings);
    buffs_refresh(creature);
    return NULL;
}
