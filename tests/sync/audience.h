/* Sync and a mirror for each of its clients, with no sockets between. After every tick it holds
 * each mirror to the world's truth, to the messages that it should get and to its budget. */
#pragma once

#include <testing.h>

#include <mirror/mirror.h>
#include <sync/sync.h>

struct viewer {
    uint32_t player_id; /* 0 for a spectator */
    uint32_t entity_id; /* at its login, for tests that need it */
    struct sync_client *client;
    struct mirror *mirror;
    bool blocked;
    uint32_t blocked_ticks;         /* in a row, this one included */
    uint32_t scene_index, focus_id; /* of a spectator */

    uint32_t *frame_sizes; /* for every tick so far */
    size_t enter_count, leave_count;
    size_t message_counts[SL__MESSAGE__BODY_SOCIAL + 1];
    size_t own_hit_count; /* dealt or taken */

    /* For the checks. */
    struct audience *audience;
    struct expected_message *expected;
    size_t *readings; /* how far into those the messages so far may have come, in rising order */
    uint8_t *levels;  /* the truth of the last tick, by slot */
    uint32_t stay;    /* to which that truth belongs */
};

struct audience {
    const struct world *world;
    struct sync_options options;
    struct sync *sync;
    struct viewer **viewers;
    struct arena arena;
    bool overloaded;
    bool skips_truth; /* which costs players times entities */
    uint64_t received_bytes;
};

/* At 10 Hz, with the default tolerances. */
struct sync_options usual_options(const char *mode, uint32_t budget_bytes_s);

struct audience *audience_create(const struct world *world, struct sync_options options);
void audience_destroy(struct audience *audience);

/* A player id of 0 makes a spectator. */
struct viewer *audience_add(struct audience *audience, uint32_t player_id);
void audience_remove(struct audience *audience, struct viewer *viewer);

/* NULL for a player with no client. */
struct viewer *audience_find(const struct audience *audience, uint32_t player_id);

/* Builds the frames of the tick that the world has just run, applies them and checks. */
void audience_serve(struct audience *audience);

/* The sum of a counter's rows, or with a label, that row. */
double audience_counter(const struct audience *audience, const char *name, const char *label);

/* ---- truth.c ---- */

/* Before the frame is applied. */
void expect_this_tick(struct viewer *viewer);

void check_message_was_expected(struct viewer *viewer, const Sl__Message *message);
void check_no_message_is_owed(const struct viewer *viewer);
void check_mirror_is_true(const struct viewer *viewer);
