/* The library's threads leave the host program's signals to it. */
#include <sched.h>
#include <signal.h>

#include <aoi/background.h>
#include <testing.h>

static bool note_blocked_signals(void *blocked, uint64_t watcher_user, uint64_t target_user)
{
    (void)watcher_user;
    (void)target_user;
    pthread_sigmask(SIG_BLOCK, NULL, blocked);
    return true;
}

static void worker_blocks_all_but_its_own_faults(void **state)
{
    (void)state;
    sigset_t blocked;
    sigemptyset(&blocked);
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);

    struct aoi_options options;
    aoi_options_init(&options);
    options.filter = note_blocked_signals;
    options.filter_context = &blocked;
    struct aoi_background *background;
    assert_int_equal(aoi_background_create(&options, &background), AOI_OK);
    const struct aoi_view view = {.level_count = 1, .radii = {1}};
    for (uint64_t user = 0; user < 2; user++)
        assert_int_equal(aoi_background_add(background, (struct aoi_vec){0}, &view, user,
                                            &(struct aoi_ticket){0}),
                         AOI_OK);
    assert_int_equal(aoi_background_start(background), AOI_OK);
    while (aoi_background_is_busy(background)) /* a finish might do the work itself */
        sched_yield();
    aoi_background_destroy(background);

    assert_true(sigismember(&blocked, SIGTERM) && sigismember(&blocked, SIGALRM));
    assert_false(sigismember(&blocked, SIGSEGV));
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    assert_false(sigismember(&blocked, SIGTERM));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worker_blocks_all_but_its_own_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
