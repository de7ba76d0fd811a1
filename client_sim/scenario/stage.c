#include "stage.h"

#include <common/array.h>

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

void stage_order(struct stage *stage, const char *subject, Sl__Order *order)
{
    order->subject = (char *)subject;
    control_link_queue_order(stage->link, order);
    arrput(stage->order_statements, stage->statement);
    stage_note_waiting(stage);
}
