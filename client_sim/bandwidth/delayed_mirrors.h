/* The error that players really see. A sample of clients each get a second mirror, which is fed
 * their own frames through a simulated network. The run itself is not slowed, so one trial can
 * try many networks.
 *
 * The frames of tick T leave at time T. At a few moments before the next tick, the second mirror
 * takes what has arrived, and is compared with the truth of T in two ways:
 *
 * - Extrapolated to T, as by a client that knows the server's clock. With no delay, it is the lab's
 *   plain error.
 * - Drawn as our client libraries draw it, which is smoothly and so in the past. */
#pragma once

#include <common/bytes.h>
#include <netsim/delay_line.h>

#include "outcome.h"
#include "snapshot.h"

struct delayed_mirrors;

struct delayed_mirrors *delayed_mirrors_create(struct network network, uint32_t tick_hz,
                                               uint64_t seed, uint32_t max_clients);

/* Frees them. */
struct delayed_errors delayed_mirrors_finish(struct delayed_mirrors *mirrors);

/* `client` is a number that tells clients apart. One that finds the sample full is ignored. */
void delayed_mirrors_add(struct delayed_mirrors *mirrors, uint32_t client);
void delayed_mirrors_remove(struct delayed_mirrors *mirrors, uint32_t client);
void delayed_mirrors_send(struct delayed_mirrors *mirrors, uint32_t client, struct bytes frame);

/* After each tick's frames have been sent. */
void delayed_mirrors_step(struct delayed_mirrors *mirrors, const struct snapshot *truth,
                          bool is_measuring);
