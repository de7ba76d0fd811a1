/* Sync and a mirror for each of its clients, with no sockets between. After every tick it holds
 * each mirror to the world's truth, to the messages that it should get and to its budget. */
#pragma once

#include <testing.h>

#include <mirror/mirror.h>
#include <sync/sync.h>

/* Messages that a client should get in this order. Both arrays are growable. */
struct expected_messages {
    struct expected_message *all;
    size_t *readings; /* how far into those the messages so far may have come, in rising order */
};

struct stale_entity {
    uint32_t id, tick;
};

struct viewer {
    uint32_t player_id; /* 0 for a spectator */
    uint32_t entity_id; /* at its login, for tests that need it */
    struct sync_client *client;
    struct mirror *mirror;
    bool blocked;
    uint32_t blocked_ticks;        /* in a row, this one included */
    uint32_t plan_index, focus_id; /* of a spectator */

    uint32_t *frame_sizes; /* for every tick so far */
    size_t enter_count, leave_count;
    size_t message_counts[SL__MESSAGE__BODY_SOCIAL + 1];
    size_t own_hit_count;             /* dealt or taken */
    uint64_t own_damage;              /* of those hits */
    struct sl_combat_summary summary; /* all of them, added up */
    size_t busy_refusal_count;
    Sl__MoveAck ack; /* the latest */

    /* For the checks. */
    struct viewers *viewers;
    struct expected_messages expected[2]; /* refusals may overtake the others, so they are apart */
    struct stale_entity *stale;           /* those that waited for a batch, in order of tick */
    uint8_t *levels;                      /* the truth of the last tick, by slot */
    uint64_t stay;                        /* to which that truth belongs */
};

struct viewers {
    const struct world *world;
    struct sync_options options;
    struct sync *sync;
    struct viewer **all;
    struct arena arena;
    bool overloaded;
    bool skips_truth;  /* which costs players times entities */
    uint32_t features; /* that each new player asks for */
    uint64_t received_bytes;
};

/* At 10 Hz, with the default tolerances. */
struct sync_options usual_options(const char *mode, uint32_t budget_bytes_s);

struct viewers *viewers_create(const struct world *world, struct sync_options options);
void viewers_destroy(struct viewers *viewers);

/* A player id of 0 makes a spectator. */
struct viewer *viewers_add(struct viewers *viewers, uint32_t player_id);
void viewers_remove(struct viewers *viewers, struct viewer *viewer);

/* NULL for a player with no client. */
struct viewer *viewers_find(const struct viewers *viewers, uint32_t player_id);

/* Builds the frames of the tick that the world has just run, applies them and checks. */
void viewers_serve(struct viewers *viewers);

/* The sum of a counter's rows, or with a label, that row. */
double viewers_counter(const struct viewers *viewers, const char *name, const char *label);

/* ---- truth.c ---- */

/* Before the frame is applied. */
void expect_this_tick(struct viewer *viewer);

/* For what the mirror doesn't keep: full states of entities out of view, and the acknowledgement.
 */
void check_frame(struct viewer *viewer, struct bytes body);

void check_message_was_expected(struct viewer *viewer, const Sl__Message *message);
void check_no_message_is_owed(const struct viewer *viewer);

/* In a tick with no frame, `batched` may keep what is far away waiting. */
void check_mirror_is_true(struct viewer *viewer);
