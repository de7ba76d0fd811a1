/* One client's byte budget, kept over every window of a second: that is tick_hz + 1 frames, since
 * a window can have one at each end. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct budget {
    uint32_t bytes_s; /* 0 for none */
    uint32_t tick_hz;
    uint32_t *recent_bytes; /* a ring of the last tick_hz frames */
    uint32_t oldest;
    size_t spent_bytes;   /* their sum */
    size_t claimed_bytes; /* the same, counting a small frame as the least that each is promised */
};

struct budget budget_make(uint32_t bytes_s, uint32_t tick_hz);
void budget_free(struct budget *budget);

/* How large this tick's frame may be. A client that is `behind` gets an even share; any other may
 * burst, as far as leaves half a share for each later tick. */
size_t budget_room(const struct budget *budget, bool behind);

/* Whether something that cannot be split may go now, though it is larger than the room. What is
 * larger than the whole budget goes after a second of silence. */
bool budget_can_stretch_to(const struct budget *budget, size_t bytes);

/* Once in every tick, even for nothing. */
void budget_spend(struct budget *budget, size_t bytes);
