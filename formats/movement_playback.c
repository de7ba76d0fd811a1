#include <formats/movement_playback.h>

#include <common/array.h>

struct movement_playback {
    const struct movement_log *log;
    size_t next_row;
    struct presence *present, *previous;
    uint32_t *left;
};

struct movement_playback *movement_playback_start(const struct movement_log *log)
{
    struct movement_playback *playback = allocate_zeroed(1, sizeof *playback);
    playback->log = log;
    return playback;
}

void movement_playback_free(struct movement_playback *playback)
{
    if (!playback)
        return;
    arrfree(playback->present);
    arrfree(playback->previous);
    arrfree(playback->left);
    free(playback);
}

static void hold_or_drop(struct movement_playback *playback, const struct movement *latest,
                         int64_t tick)
{
    if (tick - latest->tick <= playback->log->options.hold_ticks)
        arrput(playback->present, ((struct presence){latest, false}));
    else
        arrput(playback->left, latest->id);
}

/* Both the tick's rows and those who were present before are in order of id. */
static void merge_tick(struct movement_playback *playback, int64_t tick)
{
    const struct movement_log *log = playback->log;
    const struct presence *previous = playback->previous;
    size_t merged = 0, previous_count = arrlenu(previous);
    for (; playback->next_row < log->row_count; playback->next_row++) {
        const struct movement *row = &log->rows[playback->next_row];
        if (row->tick != tick)
            break;
        while (merged < previous_count && previous[merged].row->id < row->id)
            hold_or_drop(playback, previous[merged++].row, tick);
        bool was_present = merged < previous_count && previous[merged].row->id == row->id;
        merged += was_present;
        arrput(playback->present, ((struct presence){row, !was_present}));
    }
    while (merged < previous_count)
        hold_or_drop(playback, previous[merged++].row, tick);
}

bool movement_playback_next(struct movement_playback *playback, struct movement_step *step)
{
    if (playback->next_row == playback->log->row_count)
        return false;

    struct presence *spare = playback->previous;
    playback->previous = playback->present;
    playback->present = spare;
    arrclear(playback->present);
    arrclear(playback->left);

    int64_t tick = playback->log->rows[playback->next_row].tick;
    merge_tick(playback, tick);
    *step = (struct movement_step){tick, playback->present, arrlenu(playback->present),
                                   playback->left, arrlenu(playback->left)};
    return true;
}
