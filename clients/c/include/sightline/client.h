/* A Sightline client with no I/O and no clock: you bring the socket and the time.
 *
 *     each frame:  sl_client_receive(client, bytes, size, now_ms)    what the socket gave
 *                  sl_client_steer(client, ...) and other intents
 *                  sl_client_update(client, now_ms)
 *                  sl_client_output(client), then sl_client_mark_sent() for what the socket took
 *                  sl_client_poll_event(client) until it gives NULL
 *                  draw at sl_client_pose() and sl_client_predicted_pose()
 *
 * `now_ms` is any clock that never goes back. One thread at a time may use a client. Getters that
 * take an index give NULL past the end. Unless it says otherwise, a pointer from the library lasts
 * until the next sl_client_receive(). */
#pragma once

#include <sightline/events.h>
#include <sightline/types.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

struct sl_client;

/* ---- The connection ---- */

/* Start from SL_OPTIONS(), as in `SL_OPTIONS(.on_event = handle)`, or in C++ set `size`. */
struct sl_options {
    size_t size; /* of this struct, so that later versions can add to it */

    /* For load tests: decode no entity but the player's own, and check no digest. */
    bool own_entity_only;

    /* If set, it gets each event at once, during sl_client_receive(), and none is queued. It may
     * read the client, which is then part of the way through a frame, and may send intents. */
    void (*on_event)(void *context, const struct sl_event *event);
    void *context;
};
#define SL_OPTIONS(...) ((struct sl_options){.size = sizeof(struct sl_options), __VA_ARGS__})

/* Give a name and a key, or a token, or `spectator`. */
struct sl_login {
    size_t size;
    const char *name;
    struct sl_bytes key; /* 16 to 64 random bytes, which you keep for the next login */
    const char *token;
    uint32_t features; /* a sum of SL_FEATURE_... */
    bool spectator;
    struct sl_bytes ticket; /* of a redirect */
};
#define SL_LOGIN(...) ((struct sl_login){.size = sizeof(struct sl_login), __VA_ARGS__})

/* A client serves one connection. `options` may be NULL. Gives NULL when memory runs out. */
struct sl_client *sl_client_create(const struct sl_options *options);
void sl_client_destroy(struct sl_client *client);

bool sl_client_log_in(struct sl_client *client, const struct sl_login *login);

/* Takes the stream in pieces of any size. False once sl_client_error() is set: hang up then. */
bool sl_client_receive(struct sl_client *client, const void *bytes, size_t size, double now_ms);

/* Writes the moves and pings that are due. Call it each frame, and at least once a tick. */
void sl_client_update(struct sl_client *client, double now_ms);

/* What waits to be sent. It lasts until the next call that writes or marks any. */
struct sl_bytes sl_client_output(const struct sl_client *client);
void sl_client_mark_sent(struct sl_client *client, size_t size);

/* NULL when there is none. An event and its text last until the next poll. */
const struct sl_event *sl_client_poll_event(struct sl_client *client);

/* NULL, or the first thing that went wrong, such as a digest that differs. */
const char *sl_client_error(const struct sl_client *client);

/* Lasts as long as the client. */
const struct sl_stats *sl_client_stats(const struct sl_client *client);

/* ---- The game ---- */

/* These last as long as the client, and each is NULL until the server has sent it. */
const struct sl_welcome *sl_client_welcome(const struct sl_client *client);
const struct sl_skill *sl_client_skill(const struct sl_client *client, uint32_t skill_id);
const struct sl_property *sl_client_property(const struct sl_client *client, uint32_t property_id);
const struct sl_status *sl_client_status(const struct sl_client *client, uint32_t status_id);
const char *sl_client_scene_name(const struct sl_client *client, uint32_t index); /* to watch */

/* Each gives SL_NOT_FOUND for a name that the game doesn't have. */
uint32_t sl_client_skill_id(const struct sl_client *client, const char *name);
uint32_t sl_client_property_id(const struct sl_client *client, const char *name);
uint32_t sl_client_status_id(const struct sl_client *client, const char *name);

/* ---- The scene ---- */

const struct sl_scene *sl_client_scene(const struct sl_client *client);
const struct sl_view *sl_client_view(const struct sl_client *client);

/* The player's own entity is among them. */
uint32_t sl_client_entity_count(const struct sl_client *client);
const struct sl_entity *sl_client_entity_at(const struct sl_client *client, uint32_t index);
const struct sl_entity *sl_client_find(const struct sl_client *client, uint32_t id);
const struct sl_entity *sl_client_own(const struct sl_client *client);

/* NULL when the entity is outside the property's audience, so that its value is not known. */
const struct sl_value *sl_client_value(const struct sl_client *client,
                                       const struct sl_entity *entity, uint32_t property_id);

/* Statuses are known at level 1. */
const struct sl_active_status *sl_entity_status_at(const struct sl_entity *entity, uint32_t index);

/* ---- Time and movement ---- */

/* What the server's clock reads now, in ticks and their fractions. */
double sl_client_server_tick(const struct sl_client *client, double now_ms);

/* Where to draw an entity: between two known ticks, so 1.3 ticks behind the frames. */
struct sl_pose sl_client_pose(struct sl_client *client, const struct sl_entity *entity,
                              double now_ms);

/* Where the protocol puts an entity at a whole tick, with no smoothing. */
struct sl_pose sl_client_pose_at_tick(const struct sl_client *client,
                                      const struct sl_entity *entity, uint32_t tick);

/* Walks from now on, with `throttle` from 0 (stand) to 1. Needs SL_FEATURE_PREDICTION. */
void sl_client_steer(struct sl_client *client, float direction_deg, float throttle,
                     float facing_deg, double now_ms);

/* Where to draw a player that steers, as of the last steer or update. Until the server has
 * acknowledged anything, it is the own entity's pose at the last tick. */
struct sl_pose sl_client_predicted_pose(const struct sl_client *client);

/* For a game with its own fixed step, in place of steering: sends one move, and takes it. Angles
 * are 65,536ths of a turn, and `throttle` is from 0 to 256. False before the first
 * acknowledgement, and while 64 moves wait for theirs. */
bool sl_client_move(struct sl_client *client, uint16_t direction, uint32_t throttle,
                    uint16_t facing);

/* ---- Intents. Each is false, and sends nothing of its own, for NaN, a control character other
 * than a tab or line break, or over 8,000 bytes in all, or when 1 MiB of output waits. ---- */

/* These four have the server move the player, and end any steering. */
bool sl_client_walk_to(struct sl_client *client, struct sl_point point);
bool sl_client_walk(struct sl_client *client, float direction_deg);
bool sl_client_stop(struct sl_client *client);
bool sl_client_face(struct sl_client *client, float facing_deg);

/* With a `target_id` of 0 it goes around the caster, or along its facing. */
bool sl_client_cast(struct sl_client *client, uint32_t skill_id, uint32_t target_id);
bool sl_client_cast_at(struct sl_client *client, uint32_t skill_id, struct sl_point point);

/* Text is UTF-8, and the server refuses over 512 bytes. `to_name` is for a whisper, or NULL. */
bool sl_client_say(struct sl_client *client, enum sl_scope scope, const char *text,
                   const char *to_name);
bool sl_client_talk_to(struct sl_client *client, uint32_t npc_id);
bool sl_client_social(struct sl_client *client, enum sl_social_action action, enum sl_scope group,
                      const char *name);

/* Something of the game's own, which a script on the server handles. At most 16 arguments. */
bool sl_client_request(struct sl_client *client, const char *name, const struct sl_value *arguments,
                       size_t argument_count);

/* For a spectator. `focus_id` is a player, or 0. */
bool sl_client_watch(struct sl_client *client, uint32_t scene_index, uint32_t focus_id);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
