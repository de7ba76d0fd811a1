#include "race.h"

#include <errno.h>
#include <math.h>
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
    WARM_UP_TIMEOUTS = 4, /* a warm-up may take so many times as long as a step may */
    PROGRESS_INTERVAL_S = 2
};

struct lap {
    double ms;
    struct tally tally;
};

/* Written by a contender's process, in memory that it shares with the referee. */
struct scorecard {
    struct result result;
    size_t timed_count; /* the referee writes this one, after the warm-up */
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
    double cpu_ms = ns_to_ms(process_cpu_ns() - start_cpu_ns);
    alarm(0);

    if (card->lap_count >= runner->script->warm_up_count) {
        card->result.total_ms += ms;
        card->result.cpu_ms += cpu_ms;
    }
    card->laps[card->lap_count++] = (struct lap){runner->rules->uses_cpu_time ? cpu_ms : ms, tally};
}

static void warm_up(struct runner *runner)
{
    struct result *result = &runner->card->result;
    const struct contender_calls *calls = result->contender.calls;
    double left_ms = (double)runner->rules->timeout_s * 1000 * WARM_UP_TIMEOUTS;
    runner->world = calls->create(&result->contender, &runner->script->arena);
    while (runner->card->lap_count < runner->script->warm_up_count) {
        run_lap(runner);
        left_ms -= runner->card->laps[runner->card->lap_count - 1].ms;
        if (left_ms < 0)
            raise(SIGALRM);
    }
    result->warm_bytes = calls->held_bytes ? calls->held_bytes(runner->world) : 0;
}

/* Each round adds its share of the steps. */
static void run_round(struct runner *runner, size_t round)
{
    const struct race_rules *rules = runner->rules;
    struct scorecard *card = runner->card;
    size_t last_lap = runner->script->warm_up_count + card->timed_count * round / ROUNDS;
    double budget_ms =
        rules->stops_each_alone ? rules->budget_s * 1000 * (double)round / ROUNDS : INFINITY;
    while (card->lap_count < last_lap && card->result.total_ms <= budget_ms)
        run_lap(runner);
}

static _Noreturn void run_lane(struct runner *runner, int baton)
{
    struct result *result = &runner->card->result;
    const struct contender_calls *calls = result->contender.calls;
    signal(SIGALRM, SIG_DFL);
    for (size_t round = 0; await_baton(baton); round++) {
        if (round == 0)
            warm_up(runner);
        else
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

/* Judges by the last step of the warm-up. */
static size_t steps_within_budget(const struct lane *lanes, size_t count,
                                  const struct script *script, const struct race_rules *rules)
{
    size_t most = script->step_count - script->warm_up_count;
    double step_ms = 0, budget_ms = 0;
    if (rules->stops_each_alone || script->needs_every_step)
        return most;
    for (const struct lane *lane = lanes; lane < lanes + count; lane++) {
        if (lane->process) {
            step_ms += lane->card->laps[script->warm_up_count - 1].ms;
            budget_ms += rules->budget_s * 1000;
        }
    }
    if (step_ms * (double)most <= budget_ms)
        return most;
    return (size_t)fmin(fmax(budget_ms / step_ms, ROUNDS), (double)most);
}

static void run_rounds(struct lane *lanes, size_t count, const struct script *script,
                       const struct race_rules *rules)
{
    const char *label = rules->label;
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
        for (size_t i = 0; round == 0 && i < count; i++)
            lanes[i].card->timed_count = steps_within_budget(lanes, count, script, rules);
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
    run_rounds(lanes, count, script, rules);
    for (size_t lap = 0; lap < script->step_count; lap++)
        compare_lap(lanes, count, lap);
    for (size_t i = 0; i < count; i++) {
        results[i] = summarise(lanes[i].card, script->warm_up_count);
        munmap(lanes[i].card, scorecard_bytes(script));
    }
    free(lanes);
}
