#include "changes.h"

#include <stdlib.h>

#include <common/memory.h>

static struct bytes key_of_player(const void *change)
{
    return KEY_OF(((const struct player_change *)change)->id);
}

static struct bytes key_of_friendship(const void *change)
{
    return KEY_OF(((const struct friendship_change *)change)->pair);
}

static struct bytes key_of_sanction(const void *change)
{
    return text_key(((const struct sanction_change *)change)->name_fold);
}

static void replace(struct hash_map **map, struct bytes (*key_of)(const void *), void *change)
{
    free(hash_map_remove(map, key_of(change)));
    hash_map_add(map, key_of(change), change);
}

static struct friend_pair pair_of(uint32_t a, uint32_t b)
{
    return a < b ? (struct friend_pair){a, b} : (struct friend_pair){b, a};
}

static struct player_change *pack_player(const Sl__PlayerRecord *record)
{
    size_t size = sl__player_record__get_packed_size(record);
    struct player_change *change = allocate_zeroed(1, sizeof *change + size);
    change->id = record->player_id;
    change->packed_size = sl__player_record__pack(record, change->packed);
    return change;
}

Sl__PlayerRecord *player_change_unpack(const struct player_change *change)
{
    Sl__PlayerRecord *record = sl__player_record__unpack(NULL, change->packed_size, change->packed);
    if (!record)
        abort_out_of_memory();
    return record;
}

void changes_add_save(struct changes *changes, const Sl__Save *save)
{
    for (size_t i = 0; i < save->n_players; i++)
        replace(&changes->players, key_of_player, pack_player(save->players[i]));
    for (size_t i = 0; i < save->n_friendships; i++) {
        const Sl__Save__Friendship *saved = save->friendships[i];
        struct friendship_change change = {pair_of(saved->player_id, saved->friend_id),
                                           saved->ended};
        replace(&changes->friendships, key_of_friendship, copy_bytes(&change, sizeof change));
    }
    changes->through_save_id = save->save_id;
}

void changes_add_hand_off(struct changes *changes, uint64_t serial, const Sl__PlayerRecord *player,
                          int64_t next_owner, struct secret_hash ticket_hash)
{
    struct player_change *change = pack_player(player);
    change->next_owner = next_owner;
    change->ticket_hash = ticket_hash;
    replace(&changes->players, key_of_player, change);
    changes->through_hand_off_serial = serial;
}

void changes_add_sanction(struct changes *changes, uint64_t serial, enum sanction sanction,
                          const char *name_fold, int64_t until_unix_s)
{
    size_t name_bytes = strlen(name_fold) + 1;
    struct sanction_change *change = reallocate(NULL, sizeof *change + name_bytes);
    change->until_unix_s = until_unix_s;
    memcpy(change->name_fold, name_fold, name_bytes);
    replace(&changes->sanctions[sanction], key_of_sanction, change);
    changes->through_sanction_serial = serial;
}

static void move_all(struct hash_map **to, struct hash_map **from,
                     struct bytes (*key_of)(const void *))
{
    if (!*to) {
        *to = *from;
        return;
    }
    for (const struct hash_map *at = *from; at; at = hash_map_next(at))
        replace(to, key_of, hash_map_value(at));
    hash_map_clear(from, NULL);
}

void changes_absorb(struct changes *changes, struct changes *later)
{
    move_all(&changes->players, &later->players, key_of_player);
    move_all(&changes->friendships, &later->friendships, key_of_friendship);
    for (size_t i = 0; i < SANCTION_COUNT; i++)
        move_all(&changes->sanctions[i], &later->sanctions[i], key_of_sanction);
    if (later->through_save_id)
        changes->through_save_id = later->through_save_id;
    if (later->through_sanction_serial)
        changes->through_sanction_serial = later->through_sanction_serial;
    if (later->through_hand_off_serial)
        changes->through_hand_off_serial = later->through_hand_off_serial;
    *later = (struct changes){0};
}

void changes_clear(struct changes *changes)
{
    hash_map_clear(&changes->players, free);
    hash_map_clear(&changes->friendships, free);
    for (size_t i = 0; i < SANCTION_COUNT; i++)
        hash_map_clear(&changes->sanctions[i], free);
    *changes = (struct changes){0};
}

size_t changes_count(const struct changes *changes)
{
    size_t count = hash_map_count(changes->players) + hash_map_count(changes->friendships);
    for (size_t i = 0; i < SANCTION_COUNT; i++)
        count += hash_map_count(changes->sanctions[i]);
    return count;
}

bool changes_are_empty(const struct changes *changes)
{
    return !changes->through_save_id && !changes->through_sanction_serial &&
           !changes->through_hand_off_serial;
}

const struct friendship_change *changes_find_friendship(const struct changes *changes,
                                                        uint32_t player_id, uint32_t friend_id)
{
    struct friend_pair pair = pair_of(player_id, friend_id);
    return hash_map_find(changes->friendships, KEY_OF(pair));
}
