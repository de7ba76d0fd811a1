/* The store's calls in one line each, for tests. Ids of saves are the test's to choose. */
#pragma once

#include <store/store.h>

#include "file_testing.h"

#define DATABASE "players.db"
#define KEY "the usual key, long enough"

/* The PostgreSQL database that $SIGHTLINE_TEST_POSTGRES names, or else DATABASE. */
const char *test_database(void);

/* As run_sql(), on that database. */
double ask_database(const char *script);

/* A cmocka setup, like enter_scratch_folder(), that also empties that database. */
int start_with_no_database(void **state);

struct store *open_store(const char *location);
struct store *reopen_store(struct store *store);

/* The result's player lasts until the next of these. */
struct login_result try_login(struct store *store, const char *name, const char *key);
struct login_result try_token(struct store *store, const char *name, const char *account,
                              const char *key);
const Sl__PlayerRecord *log_in(struct store *store, const char *name);
struct login_result take_login(struct store *store);

/* The rest of the state derives from `x`, as assert_player_at() expects. */
void save_player(struct store *store, uint64_t save_id, uint32_t player_id, float x,
                 const char *guild);
void save_record(struct store *store, uint64_t save_id, Sl__PlayerRecord *player);
void assert_player_at(const Sl__PlayerRecord *player, float x);

void save_friendship(struct store *store, uint64_t save_id, uint32_t player_id, uint32_t friend_id,
                     bool ended);

/* Logs in the players of the fixture, and checks all that the first release saved of them. */
#define VERSION_1_FIXTURE SOURCE_DIR "/tests/store/fixtures/version-1.sqlite"
void assert_has_version_1_players(struct store *store);

bool is_healthy(struct store *store);
double store_counter(struct store *store, const char *name);
