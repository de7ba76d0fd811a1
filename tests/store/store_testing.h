/* The store's calls in one line each, for tests. Ids of saves are the test's to choose. */
#pragma once

#include <store/store.h>

#include "file_testing.h"

#define DATABASE "players.db"
#define KEY "the usual key, long enough"

struct store *open_store(const char *path);
struct store *reopen_store(struct store *store);

/* The result's player lasts until the next of these. */
struct login_result try_login(struct store *store, const char *name, const char *key);
const Sl__PlayerRecord *log_in(struct store *store, const char *name);
struct login_result take_login(struct store *store);

/* The rest of the state derives from `x`, as assert_player_at() expects. */
void save_player(struct store *store, uint64_t save_id, uint32_t player_id, float x,
                 const char *guild);
void assert_player_at(const Sl__PlayerRecord *player, float x);

void save_friendship(struct store *store, uint64_t save_id, uint32_t player_id, uint32_t friend_id,
                     bool ended);

double store_counter(struct store *store, const char *name);
