/* What waits to be written, folded together: the latest state of each player, of each friendship
 * and of each name's ban and mute. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <common/hash_map.h>
#include <store/login_result.h>

/* A key or a secret, as it is stored. */
struct secret_hash {
    uint8_t bytes[32];
};

struct player_change {
    uint32_t id;
    int64_t next_owner; /* 0 unless it is a hand-off */
    struct secret_hash ticket_hash;
    size_t packed_size;
    uint8_t packed[]; /* a PlayerRecord */
};

struct friend_pair {
    uint32_t lower_id, higher_id;
};

struct friendship_change {
    struct friend_pair pair;
    bool ended;
};

struct sanction_change {
    int64_t until_unix_s;
    char name_fold[];
};

enum {
    SANCTION_COUNT = SANCTION_MUTE + 1
};

/* Starts zeroed. */
struct changes {
    struct hash_map *players;                   /* by id */
    struct hash_map *friendships;               /* by pair */
    struct hash_map *sanctions[SANCTION_COUNT]; /* by folded name */
    uint64_t through_save_id;                   /* 0 when it holds no save */
    uint64_t through_sanction_serial;           /* 0 when it holds no sanction */
    uint64_t through_hand_off_serial;           /* 0 when it holds no hand-off */
};

void changes_add_save(struct changes *changes, const Sl__Save *save);
void changes_add_hand_off(struct changes *changes, uint64_t serial, const Sl__PlayerRecord *player,
                          int64_t next_owner, struct secret_hash ticket_hash);
void changes_add_sanction(struct changes *changes, uint64_t serial, enum sanction sanction,
                          const char *name_fold, int64_t until_unix_s);

/* Moves everything out of `later`, which is left empty. */
void changes_absorb(struct changes *changes, struct changes *later);

void changes_clear(struct changes *changes);
size_t changes_count(const struct changes *changes);
bool changes_are_empty(const struct changes *changes);

/* The caller frees it with sl__player_record__free_unpacked(). */
Sl__PlayerRecord *player_change_unpack(const struct player_change *change);

const struct friendship_change *changes_find_friendship(const struct changes *changes,
                                                        uint32_t player_id, uint32_t friend_id);
