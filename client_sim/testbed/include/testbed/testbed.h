/* The server that the bandwidth and capacity labs measure: one scene, two skills and one kind of
 * monster, all fixed here so that editing the demo world cannot move a figure. */
#pragma once

#include <common/geometry.h>
#include <common/random.h>
#include <harness/control_link.h>
#include <harness/server_process.h>

enum {
    TESTBED_MAX_SIDE_M = 16000,
    TESTBED_MAX_MONSTERS = 1000000
};

struct testbed_plan {
    struct vec2 size_m;      /* of an open scene */
    const char *data_folder; /* the user's own world in place of all that, or NULL */
    const char *map_path;    /* or NULL */
    bool pvp;
    bool database_on_disk;
    uint64_t seed;
    const char *const *flags; /* more for the server; ends with NULL */
};

struct testbed {
    const char *folder;
    struct server_process server;
    struct control_link *link;
};

/* Stop it even when starting fails. */
bool testbed_start(struct testbed *testbed, const struct testbed_plan *plan,
                   struct failure *failure);

/* Leaves nothing behind. Logs why, and returns false, if the server did not end cleanly. */
bool testbed_stop(struct testbed *testbed);

/* Each queues an order on the link. */
void testbed_spawn_monster(struct testbed *testbed, struct vec2 at);
void testbed_spawn_npc(struct testbed *testbed, const char *label, struct vec2 at);
void testbed_remove(struct testbed *testbed, const char *label);
void testbed_teleport(struct testbed *testbed, const char *subject, struct vec2 to);
void testbed_step(struct testbed *testbed, const char *subject, struct vec2 to);
void testbed_set(struct testbed *testbed, const char *subject, Sl__Settings *settings);

struct vec2 random_point_in(struct rng *rng, struct vec2 size_m);
