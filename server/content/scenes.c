/* The columns of scenes.csv. */
#include "tables.h"

#include <limits.h>

#include <aoi/aoi.h>
#include <common/array.h>
#include <common/spelling.h>

#define ROW struct scene_row
#define LIST_MARKS " ;/|[]"

enum {
    NAME,
    MAP,
    WIDTH,
    HEIGHT,
    VIEW,
    MARGIN,
    INDEX,
    PVP
};

/* Commas separate radii in "30,60,80" and "30, 60", and are decimal in "7,5 15". */
static void blank_list_commas(char *list)
{
    bool all_separate = strchr(list, ',') != strrchr(list, ',') && !strpbrk(list, " ;/|");
    for (char *comma = list; (comma = strchr(comma, ',')); comma++) {
        if (all_separate || comma[1] == ' ')
            *comma = ' ';
    }
}

/* "30,60" and "60,30" may be one radius or two, but "7,5" is one. */
static bool may_be_two_radii(const char *list)
{
    char *comma, *end;
    unsigned long first = strtoul(list, &comma, 10);
    if (*comma != ',')
        return false;
    unsigned long second = strtoul(comma + 1, &end, 10);
    return !*end && (second > first || second >= 10);
}

static bool add_radius(struct reading reading, const char *text, struct view_radii *view)
{
    static const struct table_column radius = {"view",      CELL_NUMBER, true,
                                               .unit = "m", 0.01,        .most = MAX_DISTANCE_M};
    struct table_cell item = {.text = text, .place = reading.cell->place};
    if (!table_read_number(reading.table, &radius, &item, reading.problems))
        return false;
    uint32_t level = view->level_count;
    if (level == MAX_VIEW_LEVELS || (level && (float)item.number <= view->radii_m[level - 1]))
        return report_problem(reading.problems, item.place,
                              "view is \"%s\", but must be up to %d radii, nearest first",
                              reading.cell->text, MAX_VIEW_LEVELS);
    view->radii_m[view->level_count++] = (float)item.number;
    return true;
}

static void read_view(struct reading reading, void *member)
{
    struct view_radii *view = member;
    char *list = spelling_folded(reading.cell->text), *rest;
    blank_list_commas(list);
    if (may_be_two_radii(list))
        report_problem(reading.problems, reading.cell->place,
                       "view is \"%s\", which may be one radius or two; put a space between "
                       "radii, or write a decimal point",
                       list);
    char *item = strtok_r(list, LIST_MARKS, &rest);
    while (item && (strcmp(item, "m") == 0 || add_radius(reading, item, view)))
        item = strtok_r(NULL, LIST_MARKS, &rest);
    free(list);
    if (!view->level_count)
        *view = DEFAULT_VIEW;
}

static void read_index(struct reading reading, void *member)
{
    const char **names = NULL;
    for (size_t i = 0; aoi_index_name(i); i++)
        arrput(names, aoi_index_name(i));
    *(const char **)member = reading.cell->filled
                                 ? aoi_index_name(read_choice(reading, names, arrlenu(names)))
                                 : DEFAULT_INDEX;
    arrfree(names);
}

static const struct field_type view_field = {.read = read_view};
static const struct field_type index_field = {.read = read_index};

static const struct field fields[] = {
    [NAME] = NAME_FIELD(plan.name),
    [MAP] = TEXT_FIELD("map", map_path, text_field, PATH_MAX),
    [WIDTH] = FLOAT_FIELD("width", width_m, "m", 0, MAX_SCENE_SIDE_M, 0),
    [HEIGHT] = FLOAT_FIELD("height", height_m, "m", 0, MAX_SCENE_SIDE_M, 0),
    [VIEW] = {{"view", CELL_TEXT, .unit = "m"}, &view_field, offsetof(ROW, plan.view), 0},
    [MARGIN] = FLOAT_FIELD("margin", plan.view.margin_m, "m", 0, MAX_DISTANCE_M, DEFAULT_MARGIN_M),
    [INDEX] = TEXT_FIELD("index", plan.aoi_index, index_field, 0),
    [PVP] = TEXT_FIELD("pvp", plan.pvp, flag_field, 0),
    TEXT_FIELD("instanced", plan.is_instanced, flag_field, 0, LATE),
    WHOLE_FIELD("idle_ms", plan.idle_ms, "ms", 0, MAX_AMOUNT, DEFAULT_IDLE_MS, LATE),
    WHOLE_FIELD("logout_ms", plan.logout_ms, "ms", 0, MAX_AMOUNT, 0, LATE),
    WHOLE_FIELD("grace_ms", plan.grace_ms, "ms", 0, MAX_AMOUNT, 0, LATE),
};

static void check_ground_is_given(struct reading reading, void *row, const struct table_row *cells)
{
    struct scene_row *scene = row;
    scene->map_place = cells->cells[MAP].place;
    scene->map_place.file = pool_keep(reading.pool, copy_text(scene->map_place.file));
    if (*scene->map_path && (scene->width_m > 0 || scene->height_m > 0))
        report_warning(reading.problems, cells->cells[WIDTH].place,
                       "ignoring width and height, since the map gives the scene's size");
    if (!*scene->map_path && cells->sound &&
        (scene->width_m < MIN_SCENE_SIDE_M || scene->height_m < MIN_SCENE_SIDE_M))
        report_problem(reading.problems, scene->map_place,
                       "scene \"%s\" needs a map, or else a width and a height of at least %d m",
                       scene->plan.name, MIN_SCENE_SIDE_M);
}

const struct layout scene_layout = {
    "scenes.csv",     "scene",     fields,
    COUNT_OF(fields), sizeof(ROW), .finish_row = check_ground_is_given,
};
