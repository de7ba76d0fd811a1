#include "trial_pool.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <common/array.h>
#include <common/cli.h>
#include <common/clock.h>
#include <common/log.h>

#include "journal_trial.h"
#include "live_trial.h"

enum {
    POLL_MS = 10,
    TERMINAL_PROGRESS_MS = 250,
    LOGGED_PROGRESS_MS = 5000
};

struct pool {
    const struct study *study;
    size_t trial_count, started_count, running_count;
    pid_t *workers;           /* for each trial; 0 unless it is running */
    struct outcome *outcomes; /* for each trial; shared with the workers */
    bool has_failed;
    uint64_t shown_ns;
};

static _Noreturn void work(const struct pool *pool, size_t trial, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    const struct study *study = pool->study;
    const struct run *run = &study->runs[trial / study->mode_count];
    const struct mode *mode = study->modes[trial % study->mode_count];
    if (getppid() != parent)
        exit(EXIT_RUN_FAILED);
    struct failure failure;
    bool measured = (study->journal ? journal_trial_run : live_trial_run)(
        study, run, mode, &pool->outcomes[trial], &failure);
    if (!measured)
        log_error("%s in %s: %s", run_name(study, run), mode->name, failure.text);
    exit(measured ? EXIT_OK : EXIT_RUN_FAILED);
}

static void fail_all(struct pool *pool)
{
    pool->has_failed = true;
    for (size_t i = 0; i < pool->started_count; i++)
        if (pool->workers[i])
            kill(pool->workers[i], SIGTERM);
}

static void start_next(struct pool *pool)
{
    size_t trial = pool->started_count++;
    fflush(NULL);
    pid_t parent = getpid(), worker = fork();
    if (worker == 0)
        work(pool, trial, parent);
    if (worker < 0) {
        log_error("cannot start a trial: %s", strerror(errno));
        fail_all(pool);
        return;
    }
    pool->workers[trial] = worker;
    pool->running_count++;
}

static void reap_finished(struct pool *pool)
{
    for (size_t i = 0; i < pool->started_count; i++) {
        int status = 0;
        if (!pool->workers[i] || waitpid(pool->workers[i], &status, WNOHANG) == 0)
            continue;
        pool->workers[i] = 0;
        pool->running_count--;
        if (WIFSIGNALED(status) && !pool->has_failed)
            log_error("a trial died: %s", strsignal(WTERMSIG(status)));
        if (status != 0)
            fail_all(pool);
    }
}

static void show_progress(struct pool *pool)
{
    bool is_terminal = isatty(STDERR_FILENO);
    uint64_t interval_ms = is_terminal ? TERMINAL_PROGRESS_MS : LOGGED_PROGRESS_MS;
    if (monotonic_ns() - pool->shown_ns < interval_ms * NS_PER_MS)
        return;
    pool->shown_ns = monotonic_ns();
    const struct study *study = pool->study;
    double done = 0, total = 0;
    for (size_t i = 0; i < pool->trial_count; i++) {
        const struct run *run = &study->runs[i / study->mode_count];
        done += (double)run->bots * pool->outcomes[i].ticks_done;
        total += (double)run->bots * (study->warm_up_ticks + study->ticks);
    }
    fprintf(stderr, "Measuring: %3.0f%%, %zu of %zu trials done%c", 100 * done / total,
            pool->started_count - pool->running_count, pool->trial_count,
            is_terminal ? '\r' : '\n');
}

static bool has_trials_to_start(const struct pool *pool)
{
    return !pool->has_failed && pool->started_count < pool->trial_count;
}

bool trials_run_all(const struct study *study)
{
    struct pool pool = {.study = study,
                        .trial_count = arrlenu(study->runs) * study->mode_count,
                        .shown_ns = monotonic_ns()};
    size_t shared_bytes = pool.trial_count * sizeof *pool.outcomes;
    pool.outcomes =
        mmap(NULL, shared_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pool.outcomes == MAP_FAILED) {
        log_error("cannot share memory with the trials: %s", strerror(errno));
        return false;
    }
    pool.workers = allocate_zeroed(pool.trial_count, sizeof *pool.workers);
    signal(SIGCHLD, SIG_DFL); /* if it came to us ignored, no exit status could be read */

    while (has_trials_to_start(&pool) || pool.running_count) {
        while (has_trials_to_start(&pool) && pool.running_count < study->jobs)
            start_next(&pool);
        nanosleep(&(struct timespec){.tv_nsec = POLL_MS * NS_PER_MS}, NULL);
        reap_finished(&pool);
        show_progress(&pool);
    }
    if (isatty(STDERR_FILENO))
        fputs("\033[K", stderr);

    for (size_t i = 0; i < pool.trial_count; i++)
        study->runs[i / study->mode_count].outcomes[i % study->mode_count] = pool.outcomes[i];
    free(pool.workers);
    munmap(pool.outcomes, shared_bytes);
    return !pool.has_failed;
}
