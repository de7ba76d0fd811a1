#include "runner.h"

#include <common/array.h>

#include "casts.h"
#include "facts.h"
#include "form.h"
#include "playback.h"
#include "trace.h"

enum {
    MAX_KEPT_NOTES = 512
};

bool runner_open(struct stage *stage)
{
    stage->link = control_link_open(&stage->server.control, &stage->failure);
    stage->driver = lock_step_create(stage->link);
    stage->buffers = client_buffers_create();
    stage->latest_notes = json_array();
    if (!stage->link)
        return false;
    Sl__ControlRequest request = SL__CONTROL_REQUEST__INIT;
    request.body_case = SL__CONTROL_REQUEST__BODY_KEEP_NOTES;
    request.keep_notes = true;
    control_link_queue(stage->link, &request);
    return true;
}

void runner_close(struct stage *stage)
{
    for (size_t i = 0; i < arrlenu(stage->players); i++) {
        struct player *player = stage->players[i];
        client_destroy(player->client);
        inbox_clear(&player->inbox);
        free(player);
    }
    arrfree(stage->players);
    arrfree(stage->newcomers);
    arrfree(stage->order_statements);
    cast_log_free(stage);
    json_decref(stage->latest_notes);
    truth_free(&stage->truth);
    client_buffers_destroy(stage->buffers);
    lock_step_destroy(stage->driver);
    control_link_close(stage->link);
}

bool runner_play(struct stage *stage, const struct statement *statements, size_t count)
{
    for (size_t i = 0; i < count; i += 1 + statements[i].body_length) {
        const struct statement *statement = &statements[i];
        if (!statement->form->run)
            continue;
        stage->statement = statement;
        size_t failed_before = arrlenu(stage->failed_lines);
        bool goes_on = statement->form->run(stage, statement);
        if (!statement->form->is_control_flow) {
            /* An expectation is about the last tick, and anything else waits for the next. */
            uint32_t tick = stage->tick + !form_is_expectation(statement->form);
            trace_statement(stage->trace, tick, statement,
                            !goes_on || arrlenu(stage->failed_lines) > failed_before);
            playback_add_statement(stage->playback, tick, statement);
        }
        if (!goes_on)
            return false;
    }
    return true;
}

/* ---- Checks ---- */

bool runner_check_drops(struct stage *stage)
{
    for (size_t i = 0; i < arrlenu(stage->players); i++) {
        const struct player *player = stage->players[i];
        enum client_state state = client_state(player->client);
        if (state != CLIENT_OPEN && state != CLIENT_CLOSED && !player->drop_is_expected)
            return failed(&stage->failure, "%s lost its connection: %s", player->name,
                          client_end_cause(player->client));
    }
    return true;
}

static bool is_from_script(const json_t *note)
{
    return strcmp(fact_text(note, "kind"), "script") == 0;
}

static bool scripts_spoke(const struct truth *truth)
{
    bool spoke = false;
    for (size_t i = 0; i < json_array_size(truth->notes); i++)
        spoke |= is_from_script(json_array_get(truth->notes, i));
    return spoke;
}

bool runner_check_scripts(struct stage *stage)
{
    const struct scenario *scenario = stage->scenario;
    if (!scenario->script_files || scenario->expects_script_errors)
        return true;
    const Sl__Stats *stats = control_link_stats(stage->link, &stage->failure);
    if (!stats || stats_counter(stats, SCRIPT_ERRORS_COUNTER, NULL) == 0)
        return stats != NULL;
    stage->has_script_error = true;
    return failed(&stage->failure, "a script failed in tick %u, and no expectation is about %s",
                  stage->tick, SCRIPT_ERRORS_COUNTER);
}

static bool check_protocol(struct stage *stage, const struct player *player)
{
    const char *violation = mirror_first_violation(client_mirror(player->client));
    return !violation || failed(&stage->failure, "in tick %u, %s's client found a violation: %s",
                                stage->tick, player->name, violation);
}

/* ---- A tick ---- */

/* A reload that fails is a script error, which a scenario may expect. */
static bool check_orders(struct stage *stage, const Sl__Stepped *stepped)
{
    for (size_t i = 0; i < stepped->n_order_errors; i++) {
        const struct statement *statement = stage->order_statements[stepped->failed_orders[i]];
        if (statement->values[0].type == &FILE_NAME && stage->scenario->expects_script_errors)
            continue;
        stage->statement = statement;
        return failed(&stage->failure, "in tick %u, the server could not do this: %s", stage->tick,
                      stepped->order_errors[i]);
    }
    return true;
}

static void keep_notes(struct stage *stage)
{
    for (size_t i = 0; i < json_array_size(stage->truth.notes); i++) {
        json_t *note = json_array_get(stage->truth.notes, i);
        json_object_set_new(note, "tick", json_integer(stage->tick));
        if (json_array_size(stage->latest_notes) == MAX_KEPT_NOTES)
            json_array_remove(stage->latest_notes, 0);
        json_array_append(stage->latest_notes, note);
    }
}

static bool learn_truth(struct stage *stage)
{
    Sl__TruthQuery query = SL__TRUTH_QUERY__INIT;
    query.with_effects = true;
    const Sl__Truth *latest = control_link_truth(stage->link, &query, &stage->failure);
    if (!latest)
        return false;
    truth_update(&stage->truth, latest);
    keep_notes(stage);
    trace_notes(stage->trace, stage->tick, stage->truth.notes);
    playback_add_tick(stage->playback, stage);
    for (size_t i = 0; i < latest->n_entities; i++) {
        const Sl__Truth__Entity *entity = latest->entities[i];
        if (entity->in_wall)
            return failed(&stage->failure, "in tick %u, %s stands in a wall at %g %g", stage->tick,
                          entity->name, entity->position->x, entity->position->y);
    }
    return true;
}

bool runner_tick(struct stage *stage)
{
    stage->tick++;
    const Sl__Stepped *stepped = lock_step_tick(stage->driver, &stage->failure);
    if (!stepped)
        return false;
    stage->server_tick = stepped->tick;
    if (!check_orders(stage, stepped) || !learn_truth(stage))
        return false;
    arrclear(stage->newcomers);
    arrclear(stage->order_statements);
    stage->waiting_line = 0;
    for (size_t i = 0; i < arrlenu(stage->players); i++) {
        inbox_end_tick(&stage->players[i]->inbox, stage->tick, stage->scenario, &stage->truth);
        if (!check_protocol(stage, stage->players[i]))
            return false;
    }
    cast_log_follow(stage);
    return !scripts_spoke(&stage->truth) || runner_check_scripts(stage);
}
