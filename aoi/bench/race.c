#include "race.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <common/cli.h>
#include <common/clock.h>
#include <common/log.h>
#include <common/memory.h>
#include <common/statistics.h>

enum {
    ROUNDS = 5,
    PROGRESS_INTERVAL_S = 2
};

struct lap {
    double ms;
    struct tally tally;
};

/* Written by a contender's process, in memory that it shares with the referee. */
struct scorecard {
    struct result result;
    size_t lap_count;
    struct lap laps[];
};

struct lane {
    pid_t process; /* 0 when it has ended, or never began */
    int baton;     /* a byte on this socket starts a turn, and one back ends it */
    struct scorecard *card;
};

static _Noreturn void give_up(const char *what)
{
    log_error("cannot %s: %s", what, strerror(errno));
    exit(EXIT_RUN_FAILED);
}

static bool pass_baton(int baton)
{
    return send(baton, "", 1, MSG_NOSIGNAL) == 1;
}

static bool await_baton(int baton)
{
    char byte;
    return read(baton, &byte, 1) == 1;
}

/* ---- A contender's process ---- */

struct runner {
    struct script *script;
    const struct race_rules *rules;
    struct scorecard *card;
    void *world;
};

static void run_lap(struct runner *runner)
{
    struct scorecard *card = runner->card;
    const struct contender *contender = &card->result.contender;
    struct step step = runner->script->next(runner->script);
    if (step.from_empty)
        contender->calls->destroy(runner->world);

    alarm(runner->rules->timeout_s);
    uint64_t start_cpu_ns = process_cpu_ns();
    uint64_t start_ns = monotonic_ns();
    /* Timed, or a contender could do its allocating here for nothing. */
    if (step.from_empty)
        runner->world = contender->calls->create(contender, &runner->script->arena);
    struct tally tally = contender->calls->play(runner->world, &step);
    double ms = ns_to_ms(monotonic_ns() - start_ns);
    alarm(0);

    if (card->lap_count >= runner->script->warm_up_count) {
        card->result.total_ms += ms;
        card->result.cpu_ms += ns_to_ms(process_cpu_ns() - start_cpu_ns);
    }
    card->laps[card->lap_count++] = (struct lap){ms, tally};
}

/* Round 0 is the warm-up. Each later one adds its share of the steps and of the budget. */
static void run_round(struct runner *runner, size_t round)
{
    const struct script *script = runner->script;
    size_t timed_count = script->step_count - script->warm_up_count;
    size_t last_lap = script->warm_up_count + timed_count * round / ROUNDS;
    double budget_ms = runner->rules->budget_s * 1000 * (double)round / ROUNDS;
    while (runner->card->lap_count < last_lap && runner->card->result.total_ms <= budget_ms)
        run_lap(runner);
}

static _Noreturn void run_lane(struct runner *runner, int baton)
{
    struct result *result = &runner->card->result;
    const struct contender_calls *calls = result->contender.calls;
    signal(SIGALRM, SIG_DFL);
    for (size_t round = 0; await_baton(baton); round++) {
        if (round == 0)
            runner->world = calls->create(&result->contender, &runner->script->arena);
        run_round(runner, round);
        if (round == ROUNDS) {
            snprintf(result->instruction_set, sizeof result->instruction_set, "%s",
                     calls->instruction_set(runner->world));
            result->bytes = calls->destroy(runner->world);
            _exit(EXIT_OK);
        }
        pass_baton(baton);
    }
    _exit(EXIT_RUN_FAILED);
}

/* ---- The referee ---- */

static size_t scorecard_bytes(const struct script *script)
{
    return sizeof(struct scorecard) + script->step_count * sizeof(struct lap);
}

static struct lane open_lane(struct script *script, const struct race_rules *rules,
                             const struct result *entry)
{
    struct scorecard *card = mmap(NULL, scorecard_bytes(script), PROT_READ | PROT_WRITE,
                                  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (card == MAP_FAILED)
        give_up("share memory with a contender");
    card->result = (struct result){.contender = entry->contender, .outcome = entry->outcome};
    if (entry->outcome != OUTCOME_OK)
        return (struct lane){.card = card};

    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        give_up("open a socket to a contender");
    fflush(NULL);
    pid_t process = fork();
    if (process < 0)
        give_up("start a contender's process");
    close(ends[process == 0 ? 0 : 1]);
    if (process == 0)
        run_lane(&(struct runner){script, rules, card, NULL}, ends[1]);
    return (struct lane){process, ends[0], card};
}

static enum outcome outcome_of_exit(int status, const char *name)
{
    if (!WIFSIGNALED(status))
        return status == 0 ? OUTCOME_OK : OUTCOME_CRASHED;
    if (WTERMSIG(status) == SIGALRM)
        return OUTCOME_TIMED_OUT;
    log_error("%s was ended by a signal: %s%s", name, strsignal(WTERMSIG(status)),
              WTERMSIG(status) == SIGILL ? " (the peers run only where they were built)" : "");
    return OUTCOME_CRASHED;
}

static void give_turn(struct lane *lane)
{
    if (pass_baton(lane->baton) && await_baton(lane->baton))
        return;
    int status;
    if (waitpid(lane->process, &status, 0) < 0)
        give_up("wait for a contender's process");
    lane->card->result.outcome = outcome_of_exit(status, lane->card->result.contender.name);
    close(lane->baton);
    lane->process = 0;
}

static void run_rounds(struct lane *lanes, size_t count, const char *label)
{
    uint64_t shown_ns = monotonic_ns();
    for (int round = 0; round <= ROUNDS; round++) {
        for (struct lane *lane = lanes; lane < lanes + count; lane++) {
            if (!lane->process)
                continue;
            if (label && monotonic_ns() - shown_ns > PROGRESS_INTERVAL_S * NS_PER_S) {
                log_info("%s: round %d of %d, %s", label, round + 1, ROUNDS + 1,
                         lane->card->result.contender.name);
                shown_ns = monotonic_ns();
            }
            give_turn(lane);
        }
    }
}

static void compare_lap(struct lane *lanes, size_t count, size_t lap)
{
    const struct scorecard *first = NULL;
    for (size_t i = 0; i < count; i++) {
        struct scorecard *card = lanes[i].card;
        if (lap >= card->lap_count || card->result.outcome == OUTCOME_WRONG)
            continue;
        if (!first)
            first = card;
        if (memcmp(&card->laps[lap].tally, &first->laps[lap].tally, sizeof(struct tally)) != 0) {
            log_error("%s and %s disagree on step %zu", card->result.contender.name,
                      first->result.contender.name, lap + 1);
            card->result.outcome = OUTCOME_WRONG;
        }
    }
}

static struct result summarise(const struct scorecard *card, size_t warm_up_count)
{
    struct result result = card->result;
    if (result.outcome != OUTCOME_OK)
        return (struct result){.contender = result.contender, .outcome = result.outcome};

    result.step_count = card->lap_count - warm_up_count;
    double *samples = allocate_zeroed(result.step_count, sizeof *samples);
    uint64_t events = 0;
    for (size_t i = 0; i < result.step_count; i++) {
        samples[i] = card->laps[warm_up_count + i].ms;
        events += card->laps[warm_up_count + i].tally.count;
    }
    result.mean_events = (double)events / (double)result.step_count;
    result.median_ms = percentile(samples, result.step_count, 50);
    result.p99_ms = percentile(samples, result.step_count, 99);
    free(samples);
    return result;
}

void race(struct script *script, const struct race_rules *rules, struct result *results,
          size_t count)
{
    struct lane *lanes = allocate_zeroed(count, sizeof *lanes);
    for (size_t i = 0; i < count; i++)
        lanes[i] = open_lane(script, rules, &results[i]);
    run_rounds(lanes, count, rules->label);
    for (size_t lap = 0; lap < script->step_count; lap++)
        compare_lap(lanes, count, lap);
    for (size_t i = 0; i < count; i++) {
        results[i] = summarise(lanes[i].card, script->warm_up_count);
        munmap(lanes[i].card, scorecard_bytes(script));
    }
    free(lanes);
}
