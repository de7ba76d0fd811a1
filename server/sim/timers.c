#include <sim/timers.h>

#include "support.h"

enum {
    PREFETCH_AHEAD = 8
};

static struct timer ***bucket_of(const struct timer *timer)
{
    return &sim_of(timer->entity)->wheels[timer->phase].buckets[timer->due_tick % WHEEL_TICKS];
}

static void append(struct timer ***bucket, struct timer *timer)
{
    timer->place = (uint32_t)arrlenu(*bucket);
    arrput(*bucket, timer);
}

void timer_start(struct timer *timer, struct entity *entity, uint8_t purpose,
                 enum timer_phase phase, uint32_t due_tick)
{
    timer_stop(timer);
    *timer = (struct timer){
        .entity = entity, .due_tick = due_tick, .phase = (uint8_t)phase, .purpose = purpose};
    append(bucket_of(timer), timer);
}

void timer_stop(struct timer *timer)
{
    if (timer_is_running(timer))
        (*bucket_of(timer))[timer->place] = NULL;
    timer->due_tick = 0;
}

/* Keeps those that are due in a later turn of the wheel, and no memory for the rest. */
static void compact(struct timer ***bucket)
{
    struct timer **timers = *bucket;
    *bucket = NULL;
    for (size_t i = 0; i < arrlenu(timers); i++)
        if (timers[i])
            append(bucket, timers[i]);
    arrfree(timers);
}

/* The hook may start or stop any timer, so the bucket can grow and move under the loop. */
void timers_fire(struct sim *sim, enum timer_phase phase)
{
    struct timer ***bucket = &sim->wheels[phase].buckets[sim->tick % WHEEL_TICKS];
    for (size_t i = 0; i < arrlenu(*bucket); i++) {
        if (i + PREFETCH_AHEAD < arrlenu(*bucket))
            __builtin_prefetch((*bucket)[i + PREFETCH_AHEAD]);
        struct timer *timer = (*bucket)[i];
        if (timer && timer->due_tick == sim->tick) {
            (*bucket)[i] = NULL;
            timer->due_tick = 0;
            CALL_HOOK(sim, timer_due, timer);
        }
    }
    compact(bucket);
}

void timers_free(struct sim *sim)
{
    for (size_t phase = 0; phase < TIMER_PHASE_COUNT; phase++)
        for (size_t i = 0; i < WHEEL_TICKS; i++)
            arrfree(sim->wheels[phase].buckets[i]);
}
