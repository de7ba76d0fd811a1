/* Holds mirrors to the server's truth. A mirror can keep every rule of the protocol
 * and still show the wrong world; only the control channel can tell. */
#pragma once

#include <bots/swarm.h>
#include <harness/control_link.h>

/* Starts zeroed. The first fault is logged. */
struct audit {
    uint64_t mirrors; /* compared with the truth */
    uint64_t excused; /* not compared, because the server had said that they were behind */
    uint64_t faults;
    uint32_t next_bot;
};

/* Rounding in the floats that carry a position, which is not the mode's error. */
float audit_slack_m(struct vec2 position);

/* Compares a mirror that has read all frames up to `tick` with its owner and its interests. */
void audit_mirror(struct audit *audit, const struct mirror *mirror, const Sl__Truth__Entity *owner,
                  uint32_t tick);

/* Counts a fault for each entity that stands in a wall. */
void audit_ground(struct audit *audit, const Sl__Truth *truth);

/* Audits the next few bots that decode, in turn. Blocks while the server is in a tick. With a
 * simulated network, the swarm plays on until the bot has been sent what the truth covers. */
bool audit_some_bots(struct audit *audit, struct swarm *swarm, struct control_link *link,
                     struct failure *failure);
