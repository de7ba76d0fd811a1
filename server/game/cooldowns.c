#include <game/cooldowns.h>

enum {
    MAX_OFFLINE_PLAYERS = 65536 /* one more pushes out the one who left first */
};

struct offline_cooldowns {
    uint32_t player_id;
    struct cooldown *cooldowns;
};

static struct cooldown *find_cooldown(const struct entity *caster, const struct skill *skill)
{
    struct cooldown *cooldowns = creature_of(caster)->cooldowns;
    for (size_t i = 0; i < arrlenu(cooldowns); i++)
        if (cooldowns[i].skill == skill)
            return &cooldowns[i];
    return NULL;
}

bool cooldown_is_over(const struct entity *caster, const struct skill *skill)
{
    const struct cooldown *cooldown = find_cooldown(caster, skill);
    return !cooldown || cooldown->ready_tick <= sim_of(caster)->tick;
}

void cooldown_start(struct entity *caster, const struct skill *skill)
{
    if (skill->cooldown_ms == 0)
        return;
    struct cooldown *cooldown = find_cooldown(caster, skill);
    if (!cooldown)
        cooldown = arraddnptr(creature_of(caster)->cooldowns, 1);
    *cooldown = (struct cooldown){skill, tick_after_ms(sim_of(caster), skill->cooldown_ms)};
    if (is_player(caster))
        entity_mark_dirty(caster, DIRTY_SKILLS);
}

/* ---- Over a logout ---- */

static bool any_runs(const struct cooldown *cooldowns, uint32_t tick)
{
    for (size_t i = 0; i < arrlenu(cooldowns); i++)
        if (cooldowns[i].ready_tick > tick)
            return true;
    return false;
}

static void free_offline(void *entry)
{
    struct offline_cooldowns *offline = entry;
    arrfree(offline->cooldowns);
    free(offline);
}

static void make_room(struct game *game)
{
    while (game->offline_cooldowns) {
        struct offline_cooldowns *first = hash_map_value(game->offline_cooldowns);
        if (hash_map_count(game->offline_cooldowns) < MAX_OFFLINE_PLAYERS &&
            any_runs(first->cooldowns, game->sim->tick))
            return;
        free_offline(hash_map_remove(&game->offline_cooldowns, KEY_OF(first->player_id)));
    }
}

void cooldowns_put_aside(struct entity *player)
{
    struct game *game = game_of(player);
    struct creature *own = creature_of(player);
    if (!any_runs(own->cooldowns, game->sim->tick))
        return;
    make_room(game);
    struct offline_cooldowns *offline = allocate_zeroed(1, sizeof *offline);
    *offline = (struct offline_cooldowns){player->state.player_id, own->cooldowns};
    own->cooldowns = NULL;
    hash_map_add(&game->offline_cooldowns, KEY_OF(offline->player_id), offline);
}

void cooldowns_take_back(struct entity *player)
{
    struct offline_cooldowns *offline =
        hash_map_remove(&game_of(player)->offline_cooldowns, KEY_OF(player->state.player_id));
    if (offline)
        creature_of(player)->cooldowns = offline->cooldowns;
    free(offline);
}

void cooldowns_forget_offline(struct game *game)
{
    hash_map_clear(&game->offline_cooldowns, free_offline);
}
