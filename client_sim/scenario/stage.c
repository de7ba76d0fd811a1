#include "stage.h"

#include <common/array.h>

#include "facts.h"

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

uint32_t stage_line(const struct stage *stage)
{
    return stage->statement ? stage->statement->line.place.line : 0;
}

void stage_note_failure(struct stage *stage)
{
    struct failed_line entry = {stage->statement, stage->tick, (size_t)ftell(stage->report)};
    arrput(stage->failed_lines, entry);
}

void stage_note_waiting(struct stage *stage)
{
    if (!stage->waiting_line)
        stage->waiting_line = stage_line(stage);
}

/* Of those that go by a type's name, the one nearest to any player. 0 when there is none. */
static uint32_t id_of_nearest(const struct stage *stage, const char *type_name)
{
    const json_t *entities = stage->truth.entities;
    const json_t *nearest = entities_find(entities, type_name, NULL);
    float nearest_m = INFINITY;
    for (size_t i = 0; i < arrlenu(stage->players); i++) {
        const json_t *player = entities_find(entities, stage->players[i]->name, NULL);
        const json_t *near = entities_find(entities, type_name, player);
        if (entities_distance_m(near, player) < nearest_m) {
            nearest_m = entities_distance_m(near, player);
            nearest = near;
        }
    }
    return (uint32_t)fact_number(nearest, "id");
}

void stage_order(struct stage *stage, const char *subject, Sl__Order *order)
{
    order->subject = (char *)subject;
    if (*subject && !scenario_find(stage->scenario, LIST_ENTITIES, subject))
        order->subject_id = id_of_nearest(stage, subject);
    control_link_queue_order(stage->link, order);
    arrput(stage->order_statements, stage->statement);
    stage_note_waiting(stage);
}
