#include "hit_ledger.h"

#include <common/array.h>
#include <common/random.h>

/* Sums of digests, which agree only if they cover the same hits. */
struct hit_account {
    uint64_t dealt_to_it;   /* as its attackers tell it */
    uint64_t taken_from_it; /* as its victims tell it */
    bool is_bot;
};

static struct hit_account *account_of(struct hit_ledger *ledger, uint32_t id)
{
    while (arrlenu(ledger->accounts) <= id)
        arrput(ledger->accounts, (struct hit_account){0});
    return &ledger->accounts[id];
}

static uint64_t digest_of(const Sl__HealthChange *hit)
{
    struct rng mixer = rng_seeded((uint64_t)hit->source_id << 32 | hit->subject_id,
                                  (uint64_t)hit->amount << 32 | hit->hp_left);
    return rng_next(&mixer);
}

void hit_ledger_record(struct hit_ledger *ledger, uint32_t own_id, const Sl__HealthChange *hit)
{
    if (hit->source_id == own_id) {
        ledger->dealt++;
        account_of(ledger, hit->subject_id)->dealt_to_it += digest_of(hit);
    } else {
        ledger->taken++;
        account_of(ledger, hit->source_id)->taken_from_it += digest_of(hit);
    }
}

void hit_ledger_add_bot(struct hit_ledger *ledger, uint32_t id)
{
    account_of(ledger, id)->is_bot = true;
}

bool hit_ledger_balances(const struct hit_ledger *ledger)
{
    uint64_t balance = 0;
    for (size_t id = 0; id < arrlenu(ledger->accounts); id++)
        if (ledger->accounts[id].is_bot)
            balance += ledger->accounts[id].dealt_to_it - ledger->accounts[id].taken_from_it;
    return balance == 0;
}

void hit_ledger_free(struct hit_ledger *ledger)
{
    arrfree(ledger->accounts);
}
