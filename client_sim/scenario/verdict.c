#include "verdict.h"

#include <common/array.h>

#include "facts.h"

enum {
    MAX_FAILED_EXPECTATIONS = 20,
    MAX_MESSAGES_SHOWN = 16
};

FILE *verdict_begin(struct stage *stage, const struct statement *expectation)
{
    stage->failed_expectations++;
    fprintf(stage->report, "%s:%u: failed after tick %u: %s\n", stage->script->file_name,
            expectation->line.place.line, stage->tick, expectation->line.source);
    return stage->report;
}

bool verdict_end(struct stage *stage, const struct statement *expectation)
{
    const struct player *player =
        expectation->values ? stage_player(stage, expectation->values[0].text) : NULL;
    if (player && player->is_stalled)
        fprintf(stage->report, "  %s has stalled, and reads nothing\n", player->name);
    if (player && client_state(player->client) != CLIENT_OPEN)
        fprintf(stage->report, "  %s is not connected: %s\n", player->name,
                client_end_cause(player->client));
    if (stage->waiting_line)
        fprintf(stage->report, "  line %u has had no effect yet, since no tick has followed it\n",
                stage->waiting_line);
    return stage->failed_expectations < MAX_FAILED_EXPECTATIONS ||
           failed(&stage->failure, "%d expectations have failed", MAX_FAILED_EXPECTATIONS);
}

bool verdict_end_with_casts(struct stage *stage, const struct statement *expectation)
{
    cast_log_explain(stage, expectation);
    return verdict_end(stage, expectation);
}

void verdict_print_truth(const struct stage *stage, const char *name, const json_t *origin)
{
    const json_t *entity = entities_find(stage->truth.entities, name, origin);
    if (!entity) {
        fprintf(stage->report, "  %s is not in the world\n", name);
        return;
    }
    fprintf(stage->report, "  on the server, %s has", name);
    facts_print(stage->report, entity, TRUTH_KEYS);
    if (origin && origin != entity && isfinite(entities_distance_m(entity, origin)))
        fprintf(stage->report, ", %.2f m from %s", entities_distance_m(entity, origin),
                fact_text(origin, "name"));
    fputc('\n', stage->report);
}

static size_t count_of_kind(const struct player *player, const struct message_kind *kind)
{
    size_t count = 0;
    for (size_t i = 0; i < arrlenu(player->inbox); i++)
        count += !kind || player->inbox[i].kind == kind;
    return count;
}

void verdict_print_inbox(const struct player *player, const struct message_kind *kind)
{
    FILE *stream = player->stage->report;
    size_t total = arrlenu(player->inbox);
    if (total <= MAX_MESSAGES_SHOWN || count_of_kind(player, kind) == 0)
        kind = NULL;
    size_t left = count_of_kind(player, kind);
    if (total == 0)
        fprintf(stream, "  %s got no message at all\n", player->name);
    else if (total <= MAX_MESSAGES_SHOWN)
        fprintf(stream, "  all that %s got:\n", player->name);
    else
        fprintf(stream, "  %s got %zu messages, the latest%s%s being:\n", player->name, total,
                kind ? " of the kind " : "", kind ? kind->name : "");
    for (size_t i = 0; i < total; i++)
        if ((!kind || player->inbox[i].kind == kind) && left-- <= MAX_MESSAGES_SHOWN)
            message_print(stream, &player->inbox[i]);
}
