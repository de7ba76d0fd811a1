#include "movement_columns.h"

#include <stdlib.h>
#include <string.h>

#include <common/memory.h>
#include <common/spelling.h>

#include "written_time.h"

/* The largest whole number that a double tells from its neighbours. */
#define MAX_TICK 9007199254740991.0
#define MAX_DISTANCE_M 1e9

/* Case, spaces and punctuation don't count, so "pos_x" is also "Pos.X" and "posX". */
#define IN_MILLISECONDS "timems", "timestampms", "tsms", "tms", "ms", "millis", "milliseconds"
#define IN_SECONDS "times", "timesec", "timeseconds", "seconds"
static const char *const tick_aliases[] = {
    "frame",    "frame_id",  "frame_number", "step", "time", IN_MILLISECONDS,
    IN_SECONDS, "timestamp", "datetime",     "ts",   "t",    NULL};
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

/* Under any heading but "tick" it may be a time: a date, or a number with fractions, whose heading
 * may give its unit. The header and the first row tell which. */
static void choose_kind_of_tick(struct log_columns *columns, const struct text_file *file)
{
    static const char *const milliseconds[] = {IN_MILLISECONDS}, *const seconds[] = {IN_SECONDS};
    struct table_column *tick = &columns->all[TICK];
    struct problems unreported = {0};
    tick->kind = CELL_TEXT;
    struct table *table = table_open(file, columns->all, COLUMN_COUNT, 1, &unreported);
    const struct table_row *first = table ? table_next_row(table) : NULL;
    const char *heading = table ? table_heading(table, TICK) : "";
    bool has_dates = first && written_time_parse(first->cells[TICK].text, &(double){0});
    if (has_dates || spelling_is_among(heading, seconds, COUNT_OF(seconds)))
        columns->ticks_per_s = 1;
    else if (spelling_is_among(heading, milliseconds, COUNT_OF(milliseconds)))
        columns->ticks_per_s = 1000;
    if (!has_dates)
        tick->kind =
            strcmp(heading, "tick") == 0 && !tick->heading ? CELL_WHOLE_NUMBER : CELL_NUMBER;
    table_close(table);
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
    if (is_sound)
        choose_kind_of_tick(columns, file);
    return is_sound;
}

void log_columns_free(struct log_columns *columns)
{
    free(columns->headings);
}
