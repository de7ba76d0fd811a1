/* Expectations about the server's truth. */
#include "expectations.h"

#include <common/array.h>

#include "facts.h"
#include "verdict.h"

static bool fail_with_truth(struct stage *stage, const struct statement *statement)
{
    const char *name = statement->values[0].text;
    verdict_begin(stage, statement);
    verdict_print_truth(stage, name, NULL);
    const struct player *player = stage_player(stage, name);
    if (player)
        verdict_print_inbox(player, NULL);
    return verdict_end_with_casts(stage, statement);
}

bool expect_has(struct stage *stage, const struct statement *statement)
{
    for (size_t i = 0; i < json_array_size(stage->truth.entities); i++) {
        const json_t *entity = json_array_get(stage->truth.entities, i);
        if (strcmp(fact_text(entity, "name"), statement->values[0].text) != 0)
            continue;
        json_t *facts = truth_with_defaults(&stage->truth, entity, statement);
        bool holds = facts_satisfy(facts, statement, 0);
        json_decref(facts);
        if (holds)
            return true;
    }
    return fail_with_truth(stage, statement);
}

bool expect_gone(struct stage *stage, const struct statement *statement)
{
    return !entities_find(stage->truth.entities, statement->values[0].text, NULL) ||
           fail_with_truth(stage, statement);
}

static bool expect_distance(struct stage *stage, const struct statement *statement, bool within)
{
    const struct value *values = statement->values;
    const json_t *entity = entities_find(stage->truth.entities, values[0].text, NULL);
    bool is_from_point = values[2].type == &COORDINATE;
    const json_t *other =
        is_from_point ? NULL : entities_find(stage->truth.entities, values[2].text, entity);
    float distance_m = is_from_point
                           ? vec2_distance(fact_position(entity), statement_point(statement, 2))
                           : entities_distance_m(entity, other);
    if (entity && (is_from_point || other) && (distance_m <= (float)values[1].number) == within)
        return true;

    FILE *stream = verdict_begin(stage, statement);
    verdict_print_truth(stage, values[0].text, NULL);
    if (!is_from_point)
        verdict_print_truth(stage, values[2].text, entity);
    else if (entity)
        fprintf(stream, "  that is %.2f m from the point\n", distance_m);
    return verdict_end_with_casts(stage, statement);
}

bool expect_within(struct stage *stage, const struct statement *statement)
{
    return expect_distance(stage, statement, true);
}

bool expect_beyond(struct stage *stage, const struct statement *statement)
{
    return expect_distance(stage, statement, false);
}

/* Each counter as NAME, summed over its labels, and as NAME.LABEL. */
static json_t *facts_of_stats(const Sl__Stats *stats)
{
    json_t *facts = json_object();
    for (size_t i = 0; i < stats->n_counters; i++) {
        const Sl__Stats__Counter *counter = stats->counters[i];
        json_object_set_new(facts, counter->name,
                            json_real(stats_counter(stats, counter->name, NULL)));
        char *labelled = format_text("%s.%s", counter->name, counter->label);
        if (*counter->label)
            json_object_set_new(facts, labelled, json_real(counter->value));
        free(labelled);
    }
    return facts;
}

static void print_counters(FILE *stream, const json_t *facts, const struct statement *statement)
{
    for (size_t i = 0; i < arrlenu(statement->pairs); i++) {
        const char *name = statement->pairs[i].name;
        if (json_object_get(facts, name))
            fprintf(stream, "  %s is %.10g\n", name, fact_number(facts, name));
        else
            fprintf(stream, "  the server has no counter named %s\n", name);
    }
}

bool expect_counters(struct stage *stage, const struct statement *statement)
{
    const Sl__Stats *stats = control_link_stats(stage->link, &stage->failure);
    if (!stats)
        return false;
    json_t *facts = facts_of_stats(stats);
    bool holds = facts_satisfy(facts, statement, 0);
    if (!holds)
        print_counters(verdict_begin(stage, statement), facts, statement);
    json_decref(facts);
    return holds || verdict_end(stage, statement);
}
