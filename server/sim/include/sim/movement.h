/* Walking and jumping, for an entity that is present. Whatever is asked, it only ever stands on
 * free ground. Each way of walking replaces the one before. */
#pragma once

#include <proto/prediction.h>
#include <sim/types.h>

enum {
    MAX_BUFFERED_MOVES = 16 /* one more pushes out the oldest */
};

/* Around walls, or as near as it can get. It stands while it waits for a path. */
void movement_walk_to(struct entity *entity, struct vec2 goal);

/* Until it meets a wall, where it stops. */
void movement_steer(struct entity *entity, uint16_t heading);

/* Covers the whole way in this tick. */
void movement_step_to(struct entity *entity, struct vec2 goal);

/* Buffers a predicting client's move. One is applied a tick, so sending faster gains no speed. */
void movement_buffer_move(struct entity *entity, struct move move);

/* For a new client, whose moves count from 1 again. */
void movement_forget_moves(struct entity *entity);

void movement_stop(struct entity *entity);

/* Stops it too, because an entity walks the way that it faces. */
void movement_face(struct entity *entity, uint16_t heading);

/* Its heading, except that one which is piloted may face one way and walk another. */
uint16_t movement_facing(const struct entity *entity);

/* At 0 it stops, and cannot walk. It may be absent. */
void movement_set_speed(struct entity *entity, float speed_m_s);

/* To the nearest free ground. It ends a walk. */
void movement_jump(struct entity *entity, struct vec2 to);

/* A displacement that walls stop. A walk goes on from where it ends. */
void movement_shove(struct entity *entity, struct vec2 offset);

/* For one that the game moves itself: puts it on free ground, and says where it is going, so that
 * clients can extrapolate. */
void movement_glide(struct entity *entity, struct vec2 position, struct vec2 destination,
                    float speed_m_s);

static inline bool movement_is_standing(const struct entity *entity)
{
    return entity->walk.mode == WALK_STANDING;
}

/* Metres a second, as of its last stride. */
struct vec2 movement_velocity(const struct entity *entity);

/* For the engine. */
void movement_advance(struct sim *sim);
void movement_free(struct entity *entity);
