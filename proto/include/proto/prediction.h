/* The server's side of prediction: applying a move, acknowledging it, and telling a client the
 * walls around it. docs/protocol.md has the rules, and model/step.h the arithmetic. */
#pragma once

#include <common/geometry.h>
#include <proto/model/step.h>
#include <proto/sync.pb-c.h>

struct move {
    uint32_t sequence;
    uint16_t direction, facing;
    uint16_t throttle; /* in 256ths of the stride; 0 stands */
};

/* False when a value is out of range. */
bool move_of_intent(const Sl__MoveIntent *intent, struct move *move);

/* Units of 1/1024 m a tick. */
uint32_t stride_of_speed(float speed_m_s, uint32_t tick_hz);

/* Where a move takes a player that stands on free ground. The result is free ground too. */
struct vec2 move_step(const struct wall_grid *grid, struct vec2 from, struct move move,
                      uint32_t stride);

/* `sequence` is of the last move applied or dropped, and `stride` is 0 while it may not walk. */
Sl__MoveAck move_ack(const struct wall_grid *grid, struct vec2 position, uint32_t sequence,
                     uint32_t stride, uint32_t waiting_count);

/* The cells that one client was last sent. Zero it when the client changes scene. */
struct wall_window {
    uint32_t left, top, columns, rows;
};

/* True when the client needs new walls, as the player is near the edge of its window. Then moves
 * the window and fills `walls`, which borrows `*runs`: a growable array that all clients can share.
 */
bool walls_update(struct wall_window *window, const struct wall_grid *grid, struct vec2 position,
                  float speed_m_s, Sl__Walls *walls, uint32_t **runs);
