/* Lets the tick's messages into the queues of the players whom they name, as far as there is room.
 * What others do must not cost a client its connection, so each kind of flood has its own limit:
 *
 *     public chat and calls     skipped
 *     its own combat            added up in a CombatSummary
 *     another player's words    not delivered, and the sender gets a refusal
 *     anything else             dropped; if the client has stopped reading, so is the client */
#pragma once

#include "state.h"

/* Fills each client's `addressed`. It runs on one thread, since it writes to senders too. */
void admission_address_messages(struct sync *sync);

/* How much public chat the client can take in this tick, its addressed chat included. */
size_t admission_public_chat_bytes(const struct sync_client *client, size_t room_bytes);

void admission_queue_refusal(struct sync *sync, struct sync_client *client,
                             const Sl__Refusal *refusal);
