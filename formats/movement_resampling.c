#include "movement_resampling.h"

#include <common/array.h>
#include <common/statistics.h>

enum {
    LEAST_PERIOD = 4,      /* with less, the rows can't be told from ticks with ids missing */
    LEAST_GAPS = 4,        /* to judge by */
    MOST_GAPS = 100000,    /* that are looked at */
    PERIODS_UNTIL_GONE = 3 /* a longer silence means that the id had left */
};

/* The usual gap between an id's rows, or 0 unless most ids skip the ticks of the others. */
static int64_t find_period(const struct movement_log *log)
{
    const struct movement **latest = allocate_zeroed(log->id_count, sizeof *latest);
    double *gaps = NULL;
    size_t skips = 0;
    int64_t earlier_tick = 0;
    for (size_t i = 0; i < log->row_count && arrlenu(gaps) < MOST_GAPS; i++) {
        const struct movement *row = &log->rows[i], *before = latest[row->id];
        if (i && row[-1].tick != row->tick)
            earlier_tick = row[-1].tick;
        if (before) {
            arrput(gaps, (double)(row->tick - before->tick));
            skips += before->tick != earlier_tick;
        }
        latest[row->id] = row;
    }
    size_t count = arrlenu(gaps);
    double period = percentile(gaps, count, 50);
    bool is_regular =
        percentile(gaps, count, 10) >= period / 2 && percentile(gaps, count, 90) <= period * 2;
    arrfree(gaps);
    free(latest);
    return count >= LEAST_GAPS && skips > count / 2 && is_regular && period >= LEAST_PERIOD
               ? (int64_t)period
               : 0;
}

static struct movement between(const struct movement *from, const struct movement *to, int64_t tick)
{
    float share = (float)((double)(tick - from->tick) / (double)(to->tick - from->tick));
    struct movement row = *from;
    row.tick = tick;
    row.x += (to->x - from->x) * share;
    row.y += (to->y - from->y) * share;
    row.z += (to->z - from->z) * share;
    return row;
}

bool movement_log_resample(struct movement_log *log)
{
    int64_t period = log->options.hold_ticks ? 0 : find_period(log);
    if (!period)
        return false;
    const struct movement **latest = allocate_zeroed(log->id_count, sizeof *latest);
    struct movement *rows = NULL;
    int64_t start = log->rows[0].tick;
    for (const struct movement *row = log->rows; row < log->rows + log->row_count; row++) {
        const struct movement *before = latest[row->id];
        int64_t tick = row->tick - (row->tick - start) % period;
        if (!before || (row->tick - before->tick) / PERIODS_UNTIL_GONE > period) {
            arrput(rows, *row);
            arrlast(rows).tick = tick;
        } else {
            for (; tick > before->tick; tick -= period)
                arrput(rows, between(before, row, tick));
        }
        latest[row->id] = row;
    }
    free(latest);
    arrfree(log->rows);
    log->rows = rows;
    log->resampled_ticks = period;
    return true;
}
