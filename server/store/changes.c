#include "changes.h"

#include <stdlib.h>

#include <common/memory.h>

/* The analyzer cannot follow uthash's links, nor its reading of a key byte by byte. */
/* NOLINTBEGIN(clang-analyzer-unix.Malloc,clang-analyzer-core.UndefinedBinaryOperatorResult) */

static void free_player(struct player_change *player)
{
    if (!player)
        return;
    free(player->scene);
    free(player->guild);
    free(player);
}

static void put_player(struct changes *changes, struct player_change *player)
{
    struct player_change *replaced;
    HASH_REPLACE(hh, changes->players, id, sizeof player->id, player, replaced);
    free_player(replaced);
}

static void put_friendship(struct changes *changes, struct friendship_change *friendship)
{
    struct friendship_change *replaced;
    HASH_REPLACE(hh, changes->friendships, pair, sizeof friendship->pair, friendship, replaced);
    free(replaced);
}

static struct friend_pair pair_of(uint32_t a, uint32_t b)
{
    return a < b ? (struct friend_pair){a, b} : (struct friend_pair){b, a};
}

static struct player_change *copy_player(const Sl__PlayerRecord *record)
{
    struct player_change player = {
        .id = record->player_id,
        .scene = copy_text(record->scene ? record->scene : ""),
        .guild = copy_text(record->guild ? record->guild : ""),
        .x = record->position ? record->position->x : 0,
        .y = record->position ? record->position->y : 0,
        .heading = record->heading,
        .hp = record->hp,
        .look = record->look,
    };
    return copy_bytes(&player, sizeof player);
}

void changes_add(struct changes *changes, const Sl__Save *save)
{
    for (size_t i = 0; i < save->n_players; i++)
        put_player(changes, copy_player(save->players[i]));
    for (size_t i = 0; i < save->n_friendships; i++) {
        const Sl__Save__Friendship *saved = save->friendships[i];
        struct friendship_change friendship = {.pair = pair_of(saved->player_id, saved->friend_id),
                                               .ended = saved->ended};
        put_friendship(changes, copy_bytes(&friendship, sizeof friendship));
    }
    changes->through_save_id = save->save_id;
}

void changes_absorb(struct changes *changes, struct changes *later)
{
    while (later->players) {
        struct player_change *player = later->players;
        HASH_DEL(later->players, player);
        put_player(changes, player);
    }
    while (later->friendships) {
        struct friendship_change *friendship = later->friendships;
        HASH_DEL(later->friendships, friendship);
        put_friendship(changes, friendship);
    }
    if (later->through_save_id)
        changes->through_save_id = later->through_save_id;
    later->through_save_id = 0;
}

void changes_clear(struct changes *changes)
{
    while (changes->players) {
        struct player_change *player = changes->players;
        HASH_DEL(changes->players, player);
        free_player(player);
    }
    while (changes->friendships) {
        struct friendship_change *friendship = changes->friendships;
        HASH_DEL(changes->friendships, friendship);
        free(friendship);
    }
    changes->through_save_id = 0;
}

size_t changes_count(const struct changes *changes)
{
    return HASH_COUNT(changes->players) + HASH_COUNT(changes->friendships);
}

static void replace_text(char **text, const char *replacement)
{
    free(*text);
    *text = copy_text(replacement);
}

void changes_update_player(const struct changes *changes, Sl__PlayerRecord *player)
{
    const struct player_change *latest;
    HASH_FIND(hh, changes->players, &player->player_id, sizeof player->player_id, latest);
    if (!latest)
        return;
    replace_text(&player->scene, latest->scene);
    replace_text(&player->guild, latest->guild);
    player->position->x = latest->x;
    player->position->y = latest->y;
    player->heading = latest->heading;
    player->hp = latest->hp;
    player->look = latest->look;
}

const struct friendship_change *changes_find_friendship(const struct changes *changes,
                                                        uint32_t player_id, uint32_t friend_id)
{
    const struct friendship_change *friendship;
    struct friend_pair pair = pair_of(player_id, friend_id);
    HASH_FIND(hh, changes->friendships, &pair, sizeof pair, friendship);
    return friendship;
}

/* NOLINTEND(clang-analyzer-unix.Malloc,clang-analyzer-core.UndefinedBinaryOperatorResult) */
