/* The audit passes a real mirror, and fails it for each way in which the truth could differ. */
#include <bots/audit.h>
#include <harness/lock_step.h>
#include <testbed/testbed.h>
#include <testing.h>

static uint64_t faults_of(const struct client *client, const Sl__Truth *truth)
{
    struct audit audit = {0};
    audit_mirror(&audit, client_mirror(client), truth->entities[0], truth->tick);
    audit_ground(&audit, truth);
    assert_int_equal(audit.mirrors, 1);
    return audit.faults;
}

#define ASSERT_FAULT_WITH(field, wrong)                                                            \
    do {                                                                                           \
        __typeof__(field) right = (field);                                                         \
        (field) = (wrong);                                                                         \
        assert_int_equal(faults_of(client, truth), 1);                                             \
        (field) = right;                                                                           \
    } while (0)

static void falsify_in_every_way(const struct client *client, const Sl__Truth *truth)
{
    assert_int_equal(faults_of(client, truth), 0);
    Sl__Truth__Entity *owner = truth->entities[0];
    assert_true(owner->n_interests == 1);
    Sl__Truth__Interest *seen = owner->interests[0];
    ASSERT_FAULT_WITH(owner->n_interests, 0);
    ASSERT_FAULT_WITH(owner->hp, 1);
    ASSERT_FAULT_WITH(owner->in_wall, true);
    ASSERT_FAULT_WITH(owner->position->x, owner->position->x + 0.15F);
    ASSERT_FAULT_WITH(seen->id, 99);
    ASSERT_FAULT_WITH(seen->level, 2);
    ASSERT_FAULT_WITH(seen->position->y, seen->position->y + 0.15F);
    ASSERT_FAULT_WITH(seen->position->y, NAN);
}

static void each_difference_from_the_truth_is_a_fault(void **state)
{
    (void)state;
    struct failure failure;
    struct testbed testbed;
    struct testbed_plan plan = {.size_m = {10, 10}, .flags = (const char *[]){"--lock-step", NULL}};
    assert_true(testbed_start(&testbed, &plan, &failure));
    struct client_buffers *buffers = client_buffers_create();
    struct client *client = client_connect(&testbed.server.game, buffers, NULL, &failure);
    struct lock_step *driver = lock_step_create(testbed.link);
    client_log_in(client, "ann", "");
    lock_step_add(driver, client);
    testbed_spawn_npc(&testbed, "post", (struct vec2){5, 5});
    assert_non_null(lock_step_tick(driver, &failure));

    Sl__TruthQuery query = SL__TRUTH_QUERY__INIT;
    query.subjects = (char *[]){"ann"};
    query.n_subjects = 1;
    query.with_interests = true;
    const Sl__Truth *truth = control_link_truth(testbed.link, &query, &failure);
    assert_non_null(truth);
    falsify_in_every_way(client, truth);

    assert_true(testbed_stop(&testbed));
    lock_step_destroy(driver);
    client_destroy(client);
    client_buffers_destroy(buffers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_difference_from_the_truth_is_a_fault)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
