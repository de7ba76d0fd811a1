#include "playback.h"

#include <common/array.h>
#include <harness/http_get.h>

#include "facts.h"

enum {
    MAX_ROWS = 200000, /* of ticks, entities, notes and statements together: about 25 MB */
    NEARBY_M = 100
};

struct playback {
    json_t *frames;     /* one for each tick, with no gap */
    json_t *next_lines; /* the statements that wait for the next tick */
    json_t *maps;       /* by the name of each scene that was seen; null until it is fetched */
    size_t row_count;
    bool is_full;
};

struct playback *playback_create(void)
{
    struct playback *playback = allocate_zeroed(1, sizeof *playback);
    playback->frames = json_array();
    playback->next_lines = json_array();
    playback->maps = json_object();
    return playback;
}

void playback_add_statement(struct playback *playback, uint32_t tick,
                            const struct statement *statement)
{
    if (!playback || playback->is_full)
        return;
    const json_t *last = json_array_get(playback->frames, json_array_size(playback->frames) - 1);
    json_t *lines =
        fact_number(last, "tick") == tick ? json_object_get(last, "lines") : playback->next_lines;
    if (json_array_append_new(lines, json_integer(statement->line.place.line)) == 0)
        playback->row_count++;
}

/* ---- Ticks ---- */

static bool is_defined(const struct stage *stage, const json_t *entity)
{
    return stage_player(stage, fact_text(entity, "name")) ||
           scenario_find(stage->scenario, LIST_ENTITIES, fact_text(entity, "name"));
}

static bool is_near_any(const json_t *entity, const json_t *others)
{
    for (size_t i = 0; i < json_array_size(others); i++)
        if (entities_distance_m(entity, json_array_get(others, i)) <= NEARBY_M)
            return true;
    return false;
}

static void add_view(json_t *entity, const struct player *player)
{
    const Sl__View *view = player ? mirror_view(client_mirror(player->client)) : NULL;
    if (!view)
        return;
    json_t *radii = json_array();
    for (size_t i = 0; i < view->n_radii_m; i++)
        json_array_append_new(radii, json_real(view->radii_m[i]));
    json_object_set_new(entity, "view", radii);
}

/* The scenario's own entities, and whatever else is near one of them. */
static json_t *list_entities(struct playback *playback, const struct stage *stage)
{
    json_t *own = json_array(), *others = json_copy(stage->truth.effects);
    for (size_t i = 0; i < json_array_size(stage->truth.entities); i++) {
        json_t *entity = json_array_get(stage->truth.entities, i);
        add_view(entity, stage_player(stage, fact_text(entity, "name")));
        json_array_append(is_defined(stage, entity) ? own : others, entity);
    }
    json_t *shown = json_copy(own);
    for (size_t i = 0; i < json_array_size(others); i++)
        if (json_array_size(own) == 0 || is_near_any(json_array_get(others, i), own))
            json_array_append(shown, json_array_get(others, i));
    for (size_t i = 0; i < json_array_size(shown); i++)
        json_object_set_new(playback->maps, fact_text(json_array_get(shown, i), "scene"),
                            json_null());
    json_decref(own);
    json_decref(others);
    return shown;
}

static size_t rows_of(const json_t *frame)
{
    return 1 + json_array_size(json_object_get(frame, "entities")) +
           json_array_size(json_object_get(frame, "notes")) +
           json_array_size(json_object_get(frame, "lines"));
}

/* A long run keeps what led up to its first failure: it forgets its start until then. */
void playback_add_tick(struct playback *playback, const struct stage *stage)
{
    if (!playback || playback->is_full)
        return;
    playback->row_count -= json_array_size(playback->next_lines);
    json_t *frame =
        json_pack("{sI so so sO}", "tick", (json_int_t)stage->tick, "lines", playback->next_lines,
                  "entities", list_entities(playback, stage), "notes", stage->truth.notes);
    playback->next_lines = json_array();
    playback->row_count += rows_of(frame);
    json_array_append_new(playback->frames, frame);

    playback->is_full = playback->row_count > MAX_ROWS && stage->failed_lines;
    while (!playback->is_full && playback->row_count > MAX_ROWS &&
           json_array_size(playback->frames) > 1) {
        playback->row_count -= rows_of(json_array_get(playback->frames, 0));
        json_array_remove(playback->frames, 0);
    }
}

/* ---- The end ---- */

bool playback_add_maps(struct playback *playback, const struct stage *stage,
                       struct failure *failure)
{
    const struct definition *scenes = stage->scenario->lists[LIST_SCENES];
    for (size_t i = 0; playback && i < arrlenu(scenes); i++) {
        if (!json_object_get(playback->maps, scenes[i].name))
            continue;
        char *path = format_text("/maps/%zu.json", i);
        json_t *map = http_get_json(&stage->server.http, path, failure);
        free(path);
        if (!map)
            return false;
        json_object_set_new(playback->maps, scenes[i].name, map);
    }
    return true;
}

static json_t *list_failures(const struct stage *stage, const char *report)
{
    json_t *failures = json_array();
    for (size_t i = 0; i < arrlenu(stage->failed_lines); i++) {
        const struct failed_line *failed_line = &stage->failed_lines[i];
        const struct statement *statement = failed_line->statement;
        size_t start = failed_line->report_offset;
        size_t end =
            i + 1 < arrlenu(stage->failed_lines) ? failed_line[1].report_offset : strlen(report);
        json_t *names = json_object();
        if (statement)
            statement_add_names(statement, names);
        json_array_append_new(
            failures, json_pack("{sI sI so so?}", "tick", (json_int_t)failed_line->tick, "line",
                                (json_int_t)(statement ? statement->line.place.line : 0), "names",
                                names, "report", json_stringn(report + start, end - start)));
    }
    return failures;
}

/* An area is drawn from its skill's row. */
static json_t *skills_by_name(const struct scenario *scenario)
{
    json_t *skills = json_object();
    const struct definition *definitions = scenario->lists[LIST_SKILLS];
    for (size_t i = 0; i < arrlenu(definitions); i++)
        if (fact_number(definitions[i].row, "linger_ms") > 0)
            json_object_set(skills, definitions[i].name, definitions[i].row);
    return skills;
}

json_t *playback_finish(struct playback *playback, const struct stage *stage, const char *report)
{
    json_t *record =
        json_pack("{ss so so so so}", "source", stage->scenario->text, "frames", playback->frames,
                  "maps", playback->maps, "skills", skills_by_name(stage->scenario), "failures",
                  list_failures(stage, report));
    json_decref(playback->next_lines);
    free(playback);
    return record;
}
