/* A game that draws 50 frames a second, on the client library, against a real server in lock-step.
 * Its clock and its network are simulated, so every run is the same. */
#pragma once

#include <stdio.h>

#include <harness/lock_step.h>
#include <harness/server_process.h>

enum {
    FRAME_MS = 20,
    FRAMES_PER_TICK = 5
};

struct stage {
    struct server_process server;
    struct control_link *link;
    struct lock_step *driver;
    struct client_buffers *buffers;

    struct sl_client *game; /* of "ann" */
    struct client *socket;  /* carries its bytes */
    struct delay_line *upstream, *downstream;
    struct client *rival; /* "bob", with no delay */
    double now_ms;
    FILE *transcript; /* if set, gets all that the game receives */
};

/* Returns with both players in the yard. */
void stage_start(struct stage *stage, struct network network, FILE *transcript);
void stage_stop(struct stage *stage);

/* Runs one frame, and a tick if one is due. Gives where the game draws its player. */
struct vec2 stage_frame(struct stage *stage);
void stage_run(struct stage *stage, uint32_t duration_ms);

/* The server's. */
struct vec2 stage_position(struct stage *stage, const char *name);
void stage_teleport(struct stage *stage, const char *name, const char *scene, struct vec2 to);

/* Bob casts it at Ann. */
void stage_strike(struct stage *stage, const char *skill);

/* The rival's own library, whose output each frame sends. */
struct sl_client *stage_rival(const struct stage *stage);
