#include "entity_queries.h"

#include <game/combat.h>
#include <game/creatures.h>
#include <game/shapes.h>
#include <game/statuses.h>
#include <nav/walls.h>
#include <proto/heading.h>

#include "arguments.h"
#include "budget.h"

enum {
    STEPS_PER_QUERY = 100,
    STEPS_PER_FOUND = 20,
};

struct ranked {
    float distance_m;
    struct entity *entity;
};

static int compare_ranks(const void *a, const void *b)
{
    const struct ranked *first = a, *second = b;
    if (first->distance_m != second->distance_m)
        return first->distance_m < second->distance_m ? -1 : 1;
    return first->entity->state.id < second->entity->state.id ? -1 : 1;
}

static void sort_nearest_first(struct entity_list list, struct vec2 to)
{
    if (list.count < 2)
        return;
    struct ranked *ranks = allocate_zeroed(list.count, sizeof *ranks);
    for (size_t i = 0; i < list.count; i++)
        ranks[i] = (struct ranked){vec2_distance(list.items[i]->state.position, to), list.items[i]};
    qsort(ranks, list.count, sizeof *ranks, compare_ranks);
    for (size_t i = 0; i < list.count; i++)
        list.items[i] = ranks[i].entity;
    free(ranks);
}

/* The creatures among those found, or with `foes_of` only its foes, nearest to a point first. */
static int push_found(lua_State *lua, struct entity_list found, const struct entity *foes_of,
                      struct vec2 point)
{
    budget_charge(lua, STEPS_PER_QUERY + (double)found.count * STEPS_PER_FOUND);
    struct entity_list kept = {found.items, 0};
    for (size_t i = 0; i < found.count; i++)
        if (is_creature(found.items[i]) &&
            (!foes_of || combat_may_harm(actor_of(foes_of), found.items[i])))
            kept.items[kept.count++] = found.items[i];
    sort_nearest_first(kept, point);
    push_entities(lua, kept);
    return 1;
}

/* ---- Areas ---- */

static struct skill_area check_circle(lua_State *lua)
{
    struct skill_area area = {.shape = SKILL_CIRCLE, .origin = check_point(lua, 2)};
    area.radius_m = check_length(lua, 4);
    return area;
}

static struct skill_area check_sector(lua_State *lua, const struct entity *self)
{
    struct skill_area area = {.shape = SKILL_SECTOR, .origin = self->state.position};
    area.direction = heading_direction(heading_from_degrees(check_real(lua, 2)));
    area.radius_m = check_length(lua, 3);
    area.angle_deg = check_length(lua, 4);
    return area;
}

static struct skill_area check_line(lua_State *lua, const struct entity *self)
{
    struct skill_area area = {.shape = SKILL_LINE, .origin = self->state.position};
    area.direction = vec2_subtract(check_point(lua, 2), area.origin);
    area.radius_m = 1; /* of that direction, which is the whole way */
    area.width_m = check_length(lua, 4);
    return area;
}

static int find_in(lua_State *lua, enum skill_shape shape, bool wants_foes)
{
    const struct entity *self = check_entity(lua, 1);
    struct skill_area area = shape == SKILL_CIRCLE   ? check_circle(lua)
                             : shape == SKILL_SECTOR ? check_sector(lua, self)
                                                     : check_line(lua, self);
    return push_found(lua, shape_find_living(self->scene, area), wants_foes ? self : NULL,
                      area.origin);
}

static int foes_in_circle(lua_State *lua)
{
    return find_in(lua, SKILL_CIRCLE, true);
}

static int foes_in_sector(lua_State *lua)
{
    return find_in(lua, SKILL_SECTOR, true);
}

static int foes_in_line(lua_State *lua)
{
    return find_in(lua, SKILL_LINE, true);
}

static int all_in_circle(lua_State *lua)
{
    return find_in(lua, SKILL_CIRCLE, false);
}

static int all_in_sector(lua_State *lua)
{
    return find_in(lua, SKILL_SECTOR, false);
}

static int all_in_line(lua_State *lua)
{
    return find_in(lua, SKILL_LINE, false);
}

/* ---- Others ---- */

static int observers(lua_State *lua)
{
    const struct entity *self = check_entity(lua, 1);
    return push_found(lua, entity_find_observers(self), NULL, self->state.position);
}

static int interests(lua_State *lua)
{
    const struct entity *self = check_entity(lua, 1);
    return push_found(lua, entity_find_interests(self), NULL, self->state.position);
}

static int party_members(lua_State *lua)
{
    struct entity *self = check_entity(lua, 1), **members = NULL;
    const struct game *game = game_of(self);
    struct player_ids party = {0};
    if (is_player(self))
        party = social_listeners(game->social, self->state.player_id, GROUP_PARTY);
    budget_charge(lua, (double)party.count * STEPS_PER_FOUND);
    members = lua_newuserdatauv(lua, (party.count + 1) * sizeof *members, 0);
    size_t count = 0;
    for (size_t i = 0; i < party.count; i++)
        if ((members[count] = player_find(game, party.ids[i])))
            count++;
    if (count == 0)
        members[count++] = self;
    push_entities(lua, (struct entity_list){members, count});
    return 1;
}

static int distance_to(lua_State *lua)
{
    const struct entity *self = check_entity(lua, 1);
    lua_pushnumber(lua, entity_distance_m(self, check_neighbour(lua, 2, self)));
    return 1;
}

static int has_line_to(lua_State *lua)
{
    const struct entity *self = check_entity(lua, 1), *other = check_neighbour(lua, 2, self);
    budget_charge(lua, entity_distance_m(self, other));
    lua_pushboolean(
        lua, walls_allow_line(ground_under(self), self->state.position, other->state.position));
    return 1;
}

static int is_foe(lua_State *lua)
{
    const struct entity *self = check_entity(lua, 1);
    lua_pushboolean(lua, combat_may_harm(actor_of(self), check_entity(lua, 2)));
    return 1;
}

static int has_status(lua_State *lua)
{
    const struct entity *self = check_entity(lua, 1);
    lua_pushboolean(lua, status_find(self, check_status(lua, 2)) != NULL);
    return 1;
}

const luaL_Reg entity_queries[] = {
    {"foes_in_circle", foes_in_circle}, {"foes_in_sector", foes_in_sector},
    {"foes_in_line", foes_in_line},     {"all_in_circle", all_in_circle},
    {"all_in_sector", all_in_sector},   {"all_in_line", all_in_line},
    {"observers", observers},           {"interests", interests},
    {"party_members", party_members},   {"distance_to", distance_to},
    {"has_line_to", has_line_to},       {"is_foe", is_foe},
    {"has_status", has_status},         {NULL, NULL},
};
