#include "stage.h"

#include <common/array.h>

#include "forms.h"

bool stage_open(struct stage *stage)
{
    stage->link = control_link_open(&stage->server.control, &stage->failure);
    stage->driver = lock_step_create(stage->link);
    stage->buffers = client_buffers_create();
    return stage->link != NULL;
}

void stage_close(struct stage *stage)
{
    for (size_t i = 0; i < arrlenu(stage->players); i++) {
        struct player *player = stage->players[i];
        client_destroy(player->client);
        inbox_clear(player);
        arrfree(player->inbox);
        free(player);
    }
    arrfree(stage->players);
    arrfree(stage->newcomers);
    cast_log_free(&stage->casts);
    truth_free(&stage->truth);
    client_buffers_destroy(stage->buffers);
    lock_step_destroy(stage->driver);
    control_link_close(stage->link);
}

bool stage_play(struct stage *stage, const struct statement *statements, size_t count)
{
    for (size_t i = 0; i < count; i += 1 + statements[i].body_length) {
        const struct statement *statement = &statements[i];
        stage->line = statement->line.place.line;
        if (statement->form->run && !statement->form->run(stage, statement))
            return false;
    }
    return true;
}

static bool run_step(struct stage *stage)
{
    const Sl__Stepped *stepped = lock_step_tick(stage->driver, &stage->failure);
    if (!stepped)
        return false;
    stage->server_tick = stepped->tick;
    if (stepped->n_order_errors)
        return failed(&stage->failure, "the server could not do what was said from line %u on: %s",
                      stage->waiting_line, stepped->order_errors[0]);
    return true;
}

static bool learn_truth(struct stage *stage)
{
    const Sl__Truth *latest =
        control_link_truth(stage->link, &(Sl__TruthQuery)SL__TRUTH_QUERY__INIT, &stage->failure);
    if (!latest)
        return false;
    truth_update(&stage->truth, latest);
    for (size_t i = 0; i < latest->n_entities; i++) {
        const Sl__Truth__Entity *entity = latest->entities[i];
        if (entity->in_wall)
            return failed(&stage->failure, "in tick %u, %s stands in a wall at %g %g", stage->tick,
                          entity->name, entity->position->x, entity->position->y);
    }
    return true;
}

static bool check_protocol(struct stage *stage, const struct player *player)
{
    const char *violation = mirror_first_violation(client_mirror(player->client));
    return !violation || failed(&stage->failure, "in tick %u, %s's client found a violation: %s",
                                stage->tick, player->name, violation);
}

bool stage_tick(struct stage *stage)
{
    stage->tick++;
    arrclear(stage->newcomers);
    if (!run_step(stage) || !learn_truth(stage))
        return false;
    stage->waiting_line = 0;
    for (size_t i = 0; i < arrlenu(stage->players); i++) {
        inbox_name_ids(stage->players[i]);
        if (!check_protocol(stage, stage->players[i]))
            return false;
    }
    cast_log_follow(stage);
    return true;
}

bool stage_check_drops(struct stage *stage)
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

struct player *stage_player(const struct stage *stage, const char *name)
{
    for (size_t i = 0; i < arrlenu(stage->players); i++)
        if (strcmp(stage->players[i]->name, name) == 0)
            return stage->players[i];
    return NULL;
}

struct player *stage_subject(struct stage *stage, const struct statement *statement)
{
    struct player *player = stage_player(stage, statement->values[0].text);
    if (!player)
        failed(&stage->failure, "%s has never connected", statement->values[0].text);
    return player;
}

void stage_note_waiting(struct stage *stage)
{
    if (!stage->waiting_line)
        stage->waiting_line = stage->line;
}

void stage_order(struct stage *stage, const char *subject, Sl__Order *order)
{
    order->subject = (char *)subject;
    control_link_queue_order(stage->link, order);
    stage_note_waiting(stage);
}
