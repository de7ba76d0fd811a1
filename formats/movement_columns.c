#include "movement_columns.h"

#include <stdlib.h>
#include <string.h>

#include <common/memory.h>

/* The largest whole number that a double tells from its neighbours. */
#define MAX_TICK 9007199254740991.0
#define MAX_DISTANCE_M 1e9

/* Case, spaces and punctuation don't count, so "pos_x" is also "Pos.X" and "posX". */
static const char *const tick_aliases[] = {"frame",   "frame_id", "frame_number", "step",    "time",
                                           "time_ms", "time_s",   "timestamp",    "seconds", "ts",
                                           "t",       NULL};
static const char *const id_aliases[] = {
    "entity_id", "player_id", "agent_id", "actor_id",  "unit_id", "object_id",
    "track_id",  "user_id",   "guid",     "uid",       "entity",  "player",
    "agent",     "actor",     "unit",     "character", "name",    NULL};
#define AXIS_ALIASES(axis)                                                                         \
    {                                                                                              \
        "pos_" axis, "position_" axis, axis "_pos", "loc_" axis, "location_" axis, "world_" axis,  \
            NULL                                                                                   \
    }
static const char *const x_aliases[] = AXIS_ALIASES("x");
static const char *const y_aliases[] = AXIS_ALIASES("y");
static const char *const z_aliases[] = AXIS_ALIASES("z");

static bool apply_choice(struct log_columns *columns, char *choice, struct problems *problems)
{
    char *heading = strchr(choice, '=');
    choice += strspn(choice, " ");
    for (size_t i = 0; heading && i < COLUMN_COUNT; i++) {
        const char *name = columns->all[i].name, *value = heading + 1 + strspn(heading + 1, " ");
        if (strcspn(choice, "= ") == strlen(name) && strncasecmp(choice, name, strlen(name)) == 0 &&
            value[strspn(value, "0")]) {
            columns->all[i].heading = value;
            return true;
        }
    }
    return report_problem(problems, (struct place){0},
                          "--columns has \"%s\", but needs NAME=HEADING or NAME=NUMBER, counted "
                          "from 1, where NAME is tick, id, x, y, z, radius or margin",
                          choice);
}

static bool has_column_named_tick(const struct log_columns *columns, const struct text_file *file)
{
    struct log_columns plain = *columns;
    plain.all[TICK].aliases = NULL;
    struct table *table = table_open(file, plain.all, COLUMN_COUNT, 0, &(struct problems){0});
    table_close(table);
    return table && !columns->all[TICK].heading;
}

bool log_columns_choose(struct log_columns *columns, const struct text_file *file,
                        struct movement_log_options options, struct problems *problems)
{
    double most = MAX_DISTANCE_M / options.metres_per_unit;
    *columns = (struct log_columns){
        .all =
            {
                [TICK] = {"tick", CELL_WHOLE_NUMBER, true, .least = -MAX_TICK, MAX_TICK,
                          .aliases = tick_aliases},
                [ID] = {"id", CELL_TEXT, true, .aliases = id_aliases},
                [X] = {"x", CELL_NUMBER, true, .unit = "m", -most, most, .aliases = x_aliases},
                [Y] = {"y", CELL_NUMBER, true, .unit = "m", -most, most, .aliases = y_aliases},
                [Z] = {"z", CELL_NUMBER, false, .unit = "m", -most, most, .aliases = z_aliases},
                [RADIUS] = {"radius", CELL_NUMBER, false, .unit = "m", 0, .most = most},
                [MARGIN] = {"margin", CELL_NUMBER, false, .unit = "m", 0, most, .is_late = true},
            },
        .headings = copy_text(options.columns ? options.columns : ""),
    };
    bool is_sound = true;
    for (char *rest = columns->headings, *choice; (choice = strtok_r(rest, ",", &rest));)
        is_sound &= apply_choice(columns, choice, problems);
    /* Under any other heading it may be a time, with fractions. */
    if (is_sound && !has_column_named_tick(columns, file))
        columns->all[TICK].kind = CELL_NUMBER;
    return is_sound;
}

void log_columns_free(struct log_columns *columns)
{
    free(columns->headings);
}
