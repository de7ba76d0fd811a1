/* A link that can be cut: a port on loopback that passes bytes on to one service. While it is cut
 * nothing moves and nothing fails, as in a network partition. Afterwards the held bytes arrive,
 * even those of a sender that has died meanwhile. A relay lasts as long as the program. */
#pragma once

#include <stdatomic.h>

#include <common/address.h>

struct relay {
    atomic_bool is_cut;
    uint16_t port;
    int listener;
    struct address target;
};

bool relay_start(struct relay *relay, const struct address *target, struct failure *failure);
