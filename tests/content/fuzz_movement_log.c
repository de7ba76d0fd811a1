/* A movement log, from raw bytes through its playback. */
#include "fuzzing.h"

#include <assert.h>
#include <math.h>

#include <formats/movement_log.h>

static void check_playback(const struct movement_log *log)
{
    struct movement_playback *playback = movement_playback_start(log);
    struct movement_step step;
    size_t step_count = 0, population = 0;
    for (; movement_playback_next(playback, &step); step_count++) {
        for (size_t i = 0; i < step.present_count; i++) {
            const struct movement *row = step.present[i].row;
            assert(row->id < log->id_count && (i == 0 || step.present[i - 1].row->id < row->id));
            assert(isfinite(row->x) && isfinite(row->y) && isfinite(row->z));
            population += step.present[i].arrived;
        }
        population -= step.left_count;
        assert(population == step.present_count);
    }
    assert(step_count == log->tick_count);
    movement_playback_free(playback);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct text_file file;
    struct failure failure;
    if (!text_file_from_bytes(&file, "log.csv", bytes, size, &failure))
        return 0;
    struct movement_log_options options = MOVEMENT_LOG_DEFAULTS;
    options.hold_ticks = (uint32_t)(size % 3);
    struct movement_log *log = movement_log_parse(&file, options, nowhere());
    if (log) {
        movement_log_print_assumptions(log, nowhere());
        check_playback(log);
    }
    movement_log_free(log);
    text_file_free(&file);
    return 0;
}
