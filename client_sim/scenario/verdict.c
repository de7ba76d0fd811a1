#include "verdict.h"

#include <common/array.h>

#include "casts.h"
#include "facts.h"

enum {
    MAX_FAILED_EXPECTATIONS = 20,
    MAX_MESSAGES_SHOWN = 16,
    MAX_NOTES_SHOWN = 8,
    MAX_EARLIER_MISSES_SHOWN = 3
};

FILE *verdict_begin(struct stage *stage, const struct statement *expectation)
{
    stage_note_failure(stage);
    fprintf(stage->report, "%s:%u: failed after tick %u: %s\n", stage->scenario->file_name,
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
    return arrlenu(stage->failed_lines) < MAX_FAILED_EXPECTATIONS ||
           failed(&stage->failure, "%d expectations have failed", MAX_FAILED_EXPECTATIONS);
}

static bool is_about(const struct stage *stage, const json_t *note, const json_t *names)
{
    static const char *const ROLES[] = {"subject", "other"};
    for (size_t i = 0; i < COUNT_OF(ROLES); i++) {
        uint32_t id = (uint32_t)fact_number(note, ROLES[i]);
        if (json_object_get(names, truth_name_of_id(&stage->truth, id)))
            return true;
    }
    return false;
}

/* The latest that are from a script, or are about one of these entities. A miss or a refusal is
 * the likeliest cause of a failure, so a few earlier ones are shown too. */
static void print_notes(const struct stage *stage, const json_t *names)
{
    const json_t *chosen[MAX_NOTES_SHOWN + MAX_EARLIER_MISSES_SHOWN];
    size_t count = 0;
    for (size_t i = json_array_size(stage->latest_notes); i-- && count < COUNT_OF(chosen);) {
        const json_t *note = json_array_get(stage->latest_notes, i);
        const char *kind = fact_text(note, "kind");
        if (count >= MAX_NOTES_SHOWN && strcmp(kind, "miss") != 0 && strcmp(kind, "refusal") != 0)
            continue;
        if (strcmp(kind, "script") == 0 || is_about(stage, note, names))
            chosen[count++] = note;
    }
    if (count)
        fputs("  the latest of what the game noted (--trace shows all):\n", stage->report);
    while (count--)
        fprintf(stage->report, "    tick %.0f: %s\n", fact_number(chosen[count], "tick"),
                fact_text(chosen[count], "text"));
}

bool verdict_end_with_casts(struct stage *stage, const struct statement *expectation)
{
    cast_log_explain(stage, expectation);
    json_t *names = json_object();
    statement_add_names(expectation, names);
    print_notes(stage, names);
    json_decref(names);
    return verdict_end(stage, expectation);
}

void verdict_stop(struct stage *stage)
{
    stage_note_failure(stage);
    struct problems problems = {.stream = stage->report, .limit = 1};
    report_problem(&problems, (struct place){stage->scenario->file_name, stage_line(stage), 0},
                   "stopped: %s", stage->failure.text);
    if (stage->has_script_error)
        print_notes(stage, NULL);
    stage->has_script_error = false;
}

void verdict_print_truth(const struct stage *stage, const char *name, const json_t *origin)
{
    const json_t *entity = entities_find(stage->truth.entities, name, origin);
    if (!entity) {
        fprintf(stage->report, "  %s is not in the world\n", name);
        return;
    }
    fprintf(stage->report, "  on the server, %s has", name);
    json_t *facts = truth_with_defaults(&stage->truth, entity, stage->statement);
    facts_print(stage->report, facts, TRUTH_KEYS);
    json_decref(facts);
    if (fact_number(entity, "instance") != 0)
        fprintf(stage->report, ", in copy %.0f", fact_number(entity, "instance"));
    if (origin && origin != entity && isfinite(entities_distance_m(entity, origin)))
        fprintf(stage->report, ", %.2f m from %s", entities_distance_m(entity, origin),
                fact_text(origin, "name"));
    fputc('\n', stage->report);
}

static size_t count_of_kind(const struct player *player, const struct message_kind *kind)
{
    size_t count = 0;
    for (size_t i = 0; i < arrlenu(player->inbox.messages); i++)
        count += !kind || player->inbox.messages[i].kind == kind;
    return count;
}

void verdict_print_inbox(const struct player *player, const struct message_kind *kind)
{
    FILE *stream = player->stage->report;
    size_t total = arrlenu(player->inbox.messages);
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
        if ((!kind || player->inbox.messages[i].kind == kind) && left-- <= MAX_MESSAGES_SHOWN)
            message_print(stream, &player->inbox.messages[i]);
}
