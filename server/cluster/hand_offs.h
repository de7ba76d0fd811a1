/* Sending a player to the node that hosts its scene.
 *
 *     this node                      PostgreSQL                       the other node
 *     the world lets the player go
 *     store_hand_off()          -->  state, owner, epoch + 1, ticket
 *     Bye with a Redirect                                        -->  Login with the ticket
 *                                    the ticket is spent         <--  store_begin_arrival()
 *                                                                     the world takes the player
 *
 * Whichever step is the last to happen, one row says who owns the player. One who is bound for an
 * instanced scene first waits for the database to say where its copy is, which may be here. */
#pragma once

#include "state.h"

/* For one who has just left this node's world with what it carries. */
void hand_off_from_world(struct cluster *cluster, const Sl__PlayerRecord *record);

/* For one who has just been loaded. See struct session_hooks. */
enum login_node hand_off_at_login(struct cluster *cluster, Sl__PlayerRecord *record,
                                  uint64_t arrived_ns, struct redirect *redirect);

/* The database has answered. */
void hand_off_to_instance(struct cluster *cluster, const Sl__InstancePlace *place);

/* Each tick: asks again for those who have no node yet, and now and then reports open copies. */
void hand_offs_tend_instances(struct cluster *cluster);

void hand_offs_free(struct cluster *cluster);
