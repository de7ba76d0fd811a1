/* The hits that bots were told they dealt and took, kept so as to prove that none went missing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <proto/game.pb-c.h>

/* Starts zeroed. */
struct hit_ledger {
    uint64_t dealt, taken;
    struct hit_account *accounts; /* growable, by entity id */
};

/* One bot's word about one hit. */
void hit_ledger_record(struct hit_ledger *ledger, uint32_t own_id, const Sl__HealthChange *hit);

/* Declares the id to be one of our bots. */
void hit_ledger_add_bot(struct hit_ledger *ledger, uint32_t id);

/* For hits between bots: the dealers' records and the takers' are the same, amounts included. */
bool hit_ledger_balances(const struct hit_ledger *ledger);

void hit_ledger_free(struct hit_ledger *ledger);
