/* log_cost FILE ROWS: reads and plays a movement log, and prints the CPU seconds and peak KiB that
 * it took. Fails unless that many rows were played. */
#include <stdlib.h>
#include <sys/resource.h>

#include <common/cli.h>
#include <common/clock.h>
#include <formats/movement_log.h>

int main(int argc, char **argv)
{
    struct movement_log *log =
        argc == 3 ? movement_log_load(argv[1], MOVEMENT_LOG_DEFAULTS, stderr) : NULL;
    if (!log)
        return EXIT_BAD_INPUT;
    struct movement_playback *playback = movement_playback_start(log);
    size_t played = 0;
    for (struct movement_step step; movement_playback_next(playback, &step);)
        played += step.present_count;
    movement_playback_free(playback);
    movement_log_free(log);
    if (played != strtoull(argv[2], NULL, 10))
        return EXIT_RUN_FAILED;

    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%.2f %ld\n", ns_to_s(process_cpu_ns()), usage.ru_maxrss);
    return EXIT_OK;
}
