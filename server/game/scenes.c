#include <game/scenes.h>

#include <assert.h>

#include <nav/placing.h>

#include <game/creatures.h>
#include <game/monsters.h>
#include <game/npcs.h>

static uint32_t index_of_plan(const struct game *game, const struct scene_plan *plan)
{
    return (uint32_t)(plan - game->content->scenes);
}

/* ---- Opening ---- */

static struct nav_map *create_nav_map(const struct scene_plan *plan)
{
    struct area *portals = NULL;
    for (size_t i = 0; i < plan->portal_count; i++)
        arrput(portals, plan->portals[i].area);
    struct nav_map *map = nav_map_create(&plan->ground, portals, plan->portal_count);
    arrfree(portals);
    return map;
}

static struct prepared_plan prepare(const struct scene_plan *plan, const char *aoi_index)
{
    struct nav_map *nav = create_nav_map(plan);
    struct prepared_plan prepared = {
        .template = {&plan->ground, nav, aoi_index, plan->is_instanced}};
    for (size_t i = 0; i < plan->spawn_count; i++)
        arrput(prepared.spawn_islands, nav_map_main_island(nav, plan->spawns[i]).island);
    for (size_t i = 0; i < plan->camp_count; i++)
        arrput(prepared.camp_islands, nav_map_main_island(nav, plan->camps[i].area).island);
    return prepared;
}

const struct prepared_plan *scene_prepared(const struct scene *scene)
{
    const struct game *game = scene->sim->options.game;
    return &game->prepared[index_of_plan(game, state_of_scene(scene)->plan)];
}

/* Each scene draws its random numbers from a stream of its own. */
static struct scene *open_scene(struct game *game, const struct scene_plan *plan,
                                uint32_t least_index, uint64_t stream, struct failure *failure)
{
    struct scene *scene =
        scene_open(game->sim, &game->prepared[index_of_plan(game, plan)].template, least_index,
                   rng_seeded(game->seed, stream), sizeof(struct scene_state), failure);
    if (scene)
        state_of_scene(scene)->plan = plan;
    return scene;
}

/* An instanced plan is opened too, and closed again, so that a bad index shows at start-up. */
bool scenes_open(struct game *game, const char *aoi_index, struct failure *failure)
{
    const struct content *content = game->content;
    game->prepared = allocate_zeroed(content->scene_count, sizeof *game->prepared);
    for (uint32_t i = 0; i < content->scene_count; i++) {
        const struct scene_plan *plan = &content->scenes[i];
        const char *index = aoi_index ? aoi_index : plan->aoi_index;
        game->prepared[i] = prepare(plan, index);
        game->has_portals |= plan->portal_count > 0;

        struct failure cause;
        struct scene *scene = open_scene(game, plan, i, i, &cause);
        if (!scene)
            return failed(failure, "scene %s cannot use the AOI index \"%s\": %s", plan->name,
                          index ? index : "grid", cause.text);
        if (plan->is_instanced)
            scene_close(scene);
    }
    return true;
}

void scenes_free_templates(struct game *game)
{
    for (size_t i = 0; i < game->content->scene_count && game->prepared[i].template.nav; i++) {
        nav_map_destroy((struct nav_map *)game->prepared[i].template.nav);
        arrfree(game->prepared[i].spawn_islands);
        arrfree(game->prepared[i].camp_islands);
    }
    free(game->prepared);
}

static struct vec2 pick_in_area(struct scene *scene, struct area area, uint32_t island)
{
    const struct game *game = scene->sim->options.game;
    const struct scene_template *template = scene->template;
    if (game->rules.avoids_sealed_ground && island != NAV_NO_ISLAND)
        return nav_pick_on_island(template->nav, template->ground, area, island, &scene->rng);
    return ground_pick_free(template->ground, area.lower, area.upper, &scene->rng);
}

static void populate(struct scene *scene)
{
    const struct scene_plan *plan = state_of_scene(scene)->plan;
    for (size_t i = 0; i < plan->npc_count; i++)
        npc_take_post(scene, &plan->npcs[i]);
    for (size_t i = 0; i < plan->camp_count; i++) {
        const struct camp *camp = &plan->camps[i];
        for (uint32_t made = 0; made < camp->count; made++) {
            struct vec2 home =
                pick_in_area(scene, camp->area, scene_prepared(scene)->camp_islands[i]);
            monster_spawn_wild(scene, home, NULL, camp->type);
        }
    }
}

void scenes_populate(struct game *game)
{
    for (size_t i = 0; i < game->content->scene_count; i++)
        if (!game->content->scenes[i].is_instanced)
            populate(game->sim->scenes[i]);
}

struct vec2 scene_pick_spawn(struct scene *scene)
{
    const struct scene_plan *plan = state_of_scene(scene)->plan;
    uint32_t spawn = rng_below(&scene->rng, (uint32_t)plan->spawn_count);
    return pick_in_area(scene, plan->spawns[spawn], scene_prepared(scene)->spawn_islands[spawn]);
}

/* ---- Instances opening and closing ---- */

static struct scene *open_instance(struct game *game, const struct scene_plan *plan)
{
    uint32_t first_index = (uint32_t)game->content->scene_count;
    struct failure failure;
    struct scene *scene = open_scene(game, plan, first_index,
                                     first_index + game->totals.instances_opened++, &failure);
    if (!scene)
        abort_out_of_memory(); /* its index has opened before */
    state_of_scene(scene)->empty_since_tick = game->sim->tick;
    arrput(game->instances, scene);
    populate(scene);
    return scene;
}

static void close_instance(struct game *game, size_t place)
{
    struct scene *scene = game->instances[place];
    assert(state_of_scene(scene)->player_count == 0);
    arrfree(state_of_scene(scene)->logged_out_ids);
    arrdel(game->instances, place);
    scene_close(scene);
}

/* 0 while anyone is in it, or left it in this tick. */
static uint32_t idle_ticks(const struct scene *scene)
{
    const struct scene_state *state = state_of_scene(scene);
    return state->player_count > 0 ? 0 : scene->sim->tick - state->empty_since_tick;
}

void scenes_close_idle(struct game *game)
{
    for (size_t i = arrlenu(game->instances); i-- > 0;) {
        uint32_t ticks = idle_ticks(game->instances[i]);
        if (ticks > 0 &&
            ticks >= ticks_from_ms(game->sim, state_of_scene(game->instances[i])->plan->idle_ms))
            close_instance(game, i);
    }
}

void scenes_close_instances(struct game *game)
{
    while (arrlenu(game->instances) > 0)
        close_instance(game, arrlenu(game->instances) - 1);
}

static bool make_room(struct game *game)
{
    if (arrlenu(game->instances) < MAX_INSTANCES && !sim_is_full(game->sim))
        return true;
    size_t longest = 0;
    for (size_t i = 1; i < arrlenu(game->instances); i++)
        if (idle_ticks(game->instances[i]) > idle_ticks(game->instances[longest]))
            longest = i;
    if (arrlenu(game->instances) == 0 || idle_ticks(game->instances[longest]) == 0)
        return false;
    close_instance(game, longest);
    return true;
}

/* ---- Whose an instance is ---- */

struct visitor {
    uint32_t player_id, party_id;
    const struct scene *held_by_party; /* a copy with nobody but party mates in it, or NULL */
};

/* The higher, the better a copy suits the visitor. At 0 it is somebody else's. */
static int claim_on(const struct scene *scene, struct visitor visitor)
{
    const struct scene_state *state = state_of_scene(scene);
    if (visitor.party_id && state->owner_party_id == visitor.party_id)
        return 4;
    if (scene == visitor.held_by_party)
        return 3;
    if (state->owner_party_id)
        return 0;
    if (state->owner_player_id == visitor.player_id)
        return 2;
    return state->owner_player_id == 0;
}

/* Such as when a player went in alone, and then invited the others. */
static const struct scene *find_held_by_party(struct game *game, const struct scene_plan *plan,
                                              struct player_ids party)
{
    for (size_t i = 0; i < party.count; i++) {
        const struct scene *scene = player_find(game, party.ids[i])->scene;
        uint32_t mates_inside = 0;
        for (size_t k = 0; k < party.count; k++)
            mates_inside += player_find(game, party.ids[k])->scene == scene;
        if (state_of_scene(scene)->plan == plan &&
            mates_inside == state_of_scene(scene)->player_count)
            return scene;
    }
    return NULL;
}

static struct scene *instance_for(struct game *game, const struct scene_plan *plan,
                                  struct visitor visitor, bool may_pass_limit)
{
    struct scene *best = NULL;
    int best_claim = 0;
    for (size_t i = 0; i < arrlenu(game->instances); i++) {
        struct scene *scene = game->instances[i];
        int claim = state_of_scene(scene)->plan == plan ? claim_on(scene, visitor) : 0;
        if (claim > best_claim) {
            best = scene;
            best_claim = claim;
        }
    }
    if (!best && !make_room(game) && !may_pass_limit)
        return NULL;
    if (!best)
        best = open_instance(game, plan);
    state_of_scene(best)->owner_party_id = visitor.party_id;
    state_of_scene(best)->owner_player_id = visitor.player_id;
    return best;
}

struct scene *scene_for_player(const struct entity *player, const struct scene_plan *plan)
{
    struct game *game = game_of(player);
    uint32_t player_id = player->state.player_id;
    if (!plan->is_instanced)
        return game->sim->scenes[index_of_plan(game, plan)];
    struct player_ids party = social_listeners(game->social, player_id, GROUP_PARTY);
    struct visitor visitor = {player_id, player->team, find_held_by_party(game, plan, party)};
    return instance_for(game, plan, visitor, false);
}

struct scene *scene_for_login(struct game *game, const struct scene_plan *plan, uint32_t player_id)
{
    return scene_for_arrival(game, plan, player_id, 0);
}

struct scene *scene_for_arrival(struct game *game, const struct scene_plan *plan,
                                uint32_t player_id, uint32_t party_id)
{
    if (!plan->is_instanced)
        return game->sim->scenes[index_of_plan(game, plan)];
    struct player_ids party = social_party_members(game->social, party_id);
    struct visitor visitor = {player_id, party_id, find_held_by_party(game, plan, party)};
    return instance_for(game, plan, visitor, true);
}

void scene_keep_open(struct scene *scene)
{
    state_of_scene(scene)->empty_since_tick = scene->sim->tick;
}

struct scene *scene_for_others(struct game *game, const struct scene_plan *plan)
{
    if (!plan->is_instanced)
        return game->sim->scenes[index_of_plan(game, plan)];
    for (size_t i = arrlenu(game->instances); i-- > 0;)
        if (state_of_scene(game->instances[i])->plan == plan)
            return game->instances[i];
    return make_room(game) ? open_instance(game, plan) : NULL;
}

/* ---- Players coming and going ---- */

static ptrdiff_t find_logged_out(const struct scene *scene, uint32_t player_id)
{
    const uint32_t *ids = state_of_scene(scene)->logged_out_ids;
    for (ptrdiff_t i = 0; i < arrlen(ids); i++)
        if (ids[i] == player_id)
            return i;
    return -1;
}

struct scene *scene_left_by(const struct game *game, uint32_t player_id)
{
    for (size_t i = 0; i < arrlenu(game->instances); i++)
        if (find_logged_out(game->instances[i], player_id) >= 0)
            return game->instances[i];
    return NULL;
}

void scenes_note_arrival(struct entity *player)
{
    struct scene_state *state = state_of_scene(player->scene);
    state->player_count++;
    player->wants_moved = state->plan->portal_count > 0;
    ptrdiff_t place = find_logged_out(player->scene, player->state.player_id);
    if (place >= 0)
        arrdelswap(state->logged_out_ids, place);
}

void scenes_note_departure(const struct entity *player)
{
    struct scene_state *state = state_of_scene(player->scene);
    state->player_count--;
    state->empty_since_tick = sim_of(player)->tick;
}

void scenes_note_logout(const struct entity *player)
{
    if (plan_of(player)->is_instanced)
        arrput(state_of_scene(player->scene)->logged_out_ids, player->state.player_id);
}
