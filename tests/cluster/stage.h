/* Two real nodes and their players, in real time. WEST prefers the town, EAST the field, and both
 * the crypt, which is instanced. Each call that waits fails the test after 20 s. */
#pragma once

#include <harness/server_process.h>
#include <intents.h>
#include <proto/text.h>
#include <store_testing.h>

enum node_name {
    WEST,
    EAST,
    NODE_COUNT
};

extern struct server_process nodes[NODE_COUNT];

/* cmocka setups and a teardown. Each test has an empty database, and a copy of the world. */
int start_cluster(void **state);
int start_cluster_without_nats(void **state);
int stop_cluster(void **state);

/* After start_cluster_without_nats(): starts a NATS server where the nodes are looking for one. */
void start_nats_late(void);

/* Each node records to west.journal or east.journal. */
void start_node(enum node_name node);

/* Runs a server that is expected to exit, with these flags after those of a node. Gives its status,
 * and leaves what it said in `last_output`. */
int run_node(const char *flags);
extern const char *last_output;

/* Gives the body. With a NULL `json` it is a GET of the web port, and otherwise a POST to the admin
 * port. */
const char *ask_node(enum node_name node, const char *path, const char *json);

struct player {
    const char *name;
    struct client *client;
    enum node_name node;
    bool stays; /* it does not follow a redirect */
    int redirect_count;
    char *heard; /* a line for each message, as in `expect_heard()` */
};

/* Doesn't wait. */
struct player *connect_player(const char *name, enum node_name node, struct bytes ticket);

/* Logs in at the WEST, goes to the scene, and waits until every node knows that it is online. */
struct player *enter(const char *name, const char *scene);

void teleport(struct player *player, const char *scene);
void request(struct player *player, const char *name);

/* Reads what has come for every player, and follows redirects. It sleeps a little if nothing has.
 */
void pump(uint64_t started_ns);

#define WAIT_UNTIL(condition)                                                                      \
    for (uint64_t started_ns = monotonic_ns(); !(condition);)                                      \
    pump(started_ns)

bool is_in(const struct player *player, const char *scene);
double own_property(const struct player *player, const char *name);
uint32_t instance_of(const struct player *player);

/* Waits for a line such as "chat PARTY Ada hello", "notice JOINED GUILD Ada Owls",
 * "refusal NOT_INVITED" or "call bell", and takes it out of what the player has heard. */
void expect_heard(struct player *player, const char *line);
void expect_bye(struct player *player, Sl__Reason reason);
