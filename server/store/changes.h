/* Saves folded together: the latest state of each player and of each friendship. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <uthash.h>

#include <proto/command.pb-c.h>

struct player_change {
    uint32_t id;
    char *scene, *guild;
    float x, y;
    uint32_t heading, hp, look;
    UT_hash_handle hh;
};

struct friend_pair {
    uint32_t lower_id, higher_id;
};

struct friendship_change {
    struct friend_pair pair;
    bool ended;
    UT_hash_handle hh;
};

/* Starts zeroed. */
struct changes {
    struct player_change *players;
    struct friendship_change *friendships;
    uint64_t through_save_id; /* 0 when it holds no save */
};

void changes_add(struct changes *changes, const Sl__Save *save);

/* Moves everything out of `later`, which is left empty. */
void changes_absorb(struct changes *changes, struct changes *later);

void changes_clear(struct changes *changes);
size_t changes_count(const struct changes *changes);

/* Brings a loaded player up to date, except for its friends. */
void changes_update_player(const struct changes *changes, Sl__PlayerRecord *player);

const struct friendship_change *changes_find_friendship(const struct changes *changes,
                                                        uint32_t player_id, uint32_t friend_id);
