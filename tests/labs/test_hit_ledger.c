/* The ledger balances only when both sides of every hit between bots were told the same. */
#include <testing.h>

#include "hit_ledger.h"

enum {
    ANN = 1,
    BOB = 2,
    BOAR = 30
};

static void tell(struct hit_ledger *ledger, uint32_t bot, uint32_t source, uint32_t subject,
                 uint32_t amount)
{
    hit_ledger_add_bot(ledger, bot);
    hit_ledger_record(
        ledger, bot,
        &(Sl__HealthChange){.source_id = source, .subject_id = subject, .amount = amount});
}

static void a_hit_between_bots_needs_both_sides_and_a_monster_has_none(void **state)
{
    (void)state;
    struct hit_ledger ledger = {0};
    tell(&ledger, ANN, ANN, BOAR, 5);
    tell(&ledger, BOB, BOAR, BOB, 7);
    assert_true(hit_ledger_balances(&ledger));
    tell(&ledger, ANN, ANN, BOB, 5);
    assert_false(hit_ledger_balances(&ledger));
    tell(&ledger, BOB, ANN, BOB, 5);
    assert_true(hit_ledger_balances(&ledger));
    assert_int_equal(ledger.dealt, 2);
    assert_int_equal(ledger.taken, 2);
    hit_ledger_free(&ledger);
}

static void equal_counts_of_different_hits_do_not_balance(void **state)
{
    (void)state;
    struct hit_ledger ledger = {0};
    tell(&ledger, ANN, ANN, BOB, 5);
    tell(&ledger, BOB, ANN, BOB, 6);
    assert_false(hit_ledger_balances(&ledger));
    hit_ledger_free(&ledger);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hit_between_bots_needs_both_sides_and_a_monster_has_none),
        cmocka_unit_test(equal_counts_of_different_hits_do_not_balance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
