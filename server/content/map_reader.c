#include "map_reader.h"

bool map_reader_spend(struct map_reader *reader, uint64_t steps, struct place place)
{
    if (steps < reader->steps_left) {
        reader->steps_left -= steps;
        return true;
    }
    if (reader->steps_left)
        report_problem(reader->problems, place,
                       "the map's tiles and shapes take more than the limit of %zu steps to draw; "
                       "split it into scenes",
                       reader->source.max_cells * STEPS_PER_ALLOWED_CELL);
    reader->steps_left = 0;
    return false;
}
