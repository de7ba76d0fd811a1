#include "casts.h"

#include <common/array.h>

#include "facts.h"

enum {
    MAX_LOGGED_CASTS = 32,
    MAX_EXPLAINED_CASTS = 3,
    MAX_NEIGHBOURS_SHOWN = 8,
    TICK_MS = 100
};

/* The values of a `casts` statement. */
enum {
    CASTER,
    CAST_SKILL,
    AIM
};

static void forget(struct logged_cast *cast)
{
    json_decref(cast->before);
    json_decref(cast->after);
    json_decref(cast->refusals);
}

void cast_log_add(struct stage *stage, const struct statement *statement)
{
    if (arrlenu(stage->casts) == MAX_LOGGED_CASTS) {
        forget(&stage->casts[0]);
        arrdel(stage->casts, 0);
    }
    struct logged_cast cast = {.statement = statement,
                               .tick = stage->tick + 1,
                               .end_tick = stage->tick + 1,
                               .after = json_incref(stage->truth.entities),
                               .refusals = json_array()};
    arrput(stage->casts, cast);
}

void cast_log_free(struct stage *stage)
{
    for (size_t i = 0; i < arrlenu(stage->casts); i++)
        forget(&stage->casts[i]);
    arrfree(stage->casts);
}

static const struct definition *skill_of(const struct stage *stage, const struct logged_cast *cast)
{
    return &stage->scenario->lists[LIST_SKILLS][(size_t)cast->statement->values[CAST_SKILL].number];
}

/* Those of this tick. At the end of a wind-up, WINDING_UP is about a later cast. */
static void note_refusals(const struct stage *stage, struct logged_cast *cast)
{
    const struct player *caster = stage_player(stage, cast->statement->values[CASTER].text);
    for (size_t i = caster ? arrlenu(caster->inbox.messages) : 0; i--;) {
        const struct message *message = &caster->inbox.messages[i];
        if (message->tick != stage->tick)
            break;
        if (message->kind != message_kind_named("refusal") ||
            strcmp(fact_text(message->facts, "skill"), skill_of(stage, cast)->name) != 0)
            continue;
        if (stage->tick == cast->tick ||
            strcmp(fact_text(message->facts, "cause"), "winding_up") != 0)
            json_array_insert(cast->refusals, 0, json_object_get(message->facts, "cause"));
    }
}

static uint32_t windup_ticks(const struct definition *skill)
{
    return (uint32_t)ceil(fact_number(skill->row, "windup_ms") / TICK_MS);
}

void cast_log_follow(struct stage *stage)
{
    for (size_t i = 0; i < arrlenu(stage->casts); i++) {
        struct logged_cast *cast = &stage->casts[i];
        if (stage->tick > cast->end_tick)
            continue;
        if (stage->tick == cast->end_tick)
            note_refusals(stage, cast);
        if (stage->tick == cast->tick && json_array_size(cast->refusals) == 0)
            cast->end_tick += windup_ticks(skill_of(stage, cast));
        json_decref(cast->before);
        cast->before = cast->after;
        cast->after = json_incref(stage->truth.entities);
        cast->seen_tick = stage->tick;
    }
}

/* Leaves out what is 0, but for a range that the aim was held to. */
static void print_skill(const struct stage *stage, const struct logged_cast *cast)
{
    const struct definition *skill = skill_of(stage, cast);
    bool needs_range = arrlenu(cast->statement->values) > AIM &&
                       strcmp(fact_text(skill->row, "shape"), "sector") != 0 &&
                       strcmp(fact_text(skill->row, "shape"), "line") != 0;
    fprintf(stage->report, "    %s has", skill->name);
    for (const struct key *key = stage->scenario->skill_keys; key->name; key++) {
        double number = fact_number(skill->row, key->name);
        const char *text = json_is_true(json_object_get(skill->row, key->name))
                               ? "yes"
                               : fact_text(skill->row, key->name);
        if (*text)
            fprintf(stage->report, " %s=%s", key->name, text);
        else if (number != 0 || (needs_range && strcmp(key->name, "range") == 0))
            fprintf(stage->report, " %s=%.7g", key->name, number);
    }
    fputc('\n', stage->report);
}

/* One that the cast killed is gone by the tick's end. */
static const json_t *find_at_cast(const struct logged_cast *cast, const char *name,
                                  const json_t *origin)
{
    const json_t *entity = entities_find(cast->after, name, origin);
    return entity ? entity : entities_find(cast->before, name, origin);
}

static void print_offset(FILE *stream, const char *name, struct vec2 position, const json_t *caster)
{
    struct vec2 offset = vec2_subtract(position, fact_position(caster));
    double bearing_deg = fmod(atan2(offset.y, (double)offset.x) * 180 / M_PI + 360, 360);
    fprintf(stream, "      %s was %.2f m away at bearing %.1f\n", name, vec2_length(offset),
            bearing_deg);
}

static void print_bearing(FILE *stream, const struct logged_cast *cast, const json_t *caster,
                          const char *name)
{
    const json_t *entity = find_at_cast(cast, name, caster);
    if (!entity)
        fprintf(stream, "      %s was not in the world\n", name);
    else if (isinf(entities_distance_m(entity, caster)))
        fprintf(stream, "      %s was on the scene %s\n", name, fact_text(entity, "scene"));
    else
        print_offset(stream, name, fact_position(entity), caster);
}

static void add_neighbours(json_t *names, const json_t *entities, const json_t *caster)
{
    while (json_object_size(names) <= MAX_NEIGHBOURS_SHOWN) {
        const char *nearest = NULL;
        float nearest_m = INFINITY;
        for (size_t i = 0; i < json_array_size(entities); i++) {
            const json_t *entity = json_array_get(entities, i);
            float distance_m = entities_distance_m(entity, caster);
            if (distance_m < nearest_m && !json_object_get(names, fact_text(entity, "name"))) {
                nearest = fact_text(entity, "name");
                nearest_m = distance_m;
            }
        }
        if (!nearest)
            return;
        json_object_set_new(names, nearest, json_null());
    }
}

static bool covers_an_area(const struct definition *skill)
{
    return strcmp(fact_text(skill->row, "shape"), "single") != 0;
}

/* When an expectation only counts an area's hits, anyone near may be the one that matters. */
static void print_bearings(const struct stage *stage, const struct logged_cast *cast,
                           const json_t *caster, const struct statement *expectation)
{
    const struct value *values = cast->statement->values;
    if (arrlast(values).type == &COORDINATE)
        print_offset(stage->report, "the aim", statement_point(cast->statement, AIM), caster);

    json_t *names = json_object();
    statement_add_names(cast->statement, names);
    statement_add_names(expectation, names);
    if (covers_an_area(skill_of(stage, cast)) && arrlast(expectation->values).type == &MESSAGE_KIND)
        add_neighbours(names, cast->after, caster);
    json_object_del(names, values[CASTER].text);
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at))
        print_bearing(stage->report, cast, caster, json_object_iter_key(at));
    json_decref(names);
}

static bool is_about_a_bystander(const struct stage *stage, const struct logged_cast *cast,
                                 const struct statement *expectation)
{
    for (size_t i = 0; i < arrlenu(expectation->values); i++) {
        const struct value *value = &expectation->values[i];
        const struct definition *named =
            value->type == &SUBJECT ? scenario_find(stage->scenario, LIST_ENTITIES, value->text)
                                    : NULL;
        if (named && named->kind != SL__ENTITY_KIND__KIND_MONSTER &&
            strcmp(named->name, cast->statement->values[CASTER].text) != 0)
            return true;
    }
    return false;
}

/* The rules under which a skill lands, and does nothing, with no refusal. */
static void print_silent_rules(const struct stage *stage, const struct logged_cast *cast,
                               const struct statement *expectation)
{
    const struct definition *skill = skill_of(stage, cast);
    if (fact_number(skill->row, "heal") > 0)
        fprintf(stage->report, "    a heal stops at max_hp, which starts equal to hp%s\n",
                covers_an_area(skill) ? "; an area heals only the caster's kind" : "");
    if (fact_number(skill->row, "damage") > 0 && covers_an_area(skill) &&
        is_about_a_bystander(stage, cast, expectation))
        fputs("    damage spares the caster's party, NPCs, and without pvp other players\n",
              stage->report);
}

static void explain(const struct stage *stage, const struct logged_cast *cast,
                    const struct statement *expectation)
{
    FILE *stream = stage->report;
    const struct statement *statement = cast->statement;
    const char *caster_name = statement->values[CASTER].text;
    fprintf(stream, "  line %u, in tick %u: %s\n", statement->line.place.line, cast->tick,
            statement->line.source);
    print_skill(stage, cast);
    if (json_array_size(cast->refusals) == 0)
        print_silent_rules(stage, cast, expectation);
    for (size_t i = 0; i < json_array_size(cast->refusals); i++)
        fprintf(stream, "    %s got a refusal: cause=%s\n", caster_name,
                json_string_value(json_array_get(cast->refusals, i)));
    if (cast->end_tick > stage->tick)
        fprintf(stream, "    its wind-up lasts until tick %u\n", cast->end_tick);

    const json_t *caster = find_at_cast(cast, caster_name, NULL);
    if (!caster)
        return;
    fprintf(stream, "    at the end of tick %u, %s had", cast->seen_tick, caster_name);
    facts_print(stream, caster, TRUTH_KEYS);
    fputc('\n', stream);
    print_bearings(stage, cast, caster, expectation);
}

static bool is_relevant(const struct stage *stage, const struct logged_cast *cast,
                        const struct statement *expectation)
{
    json_t *own = json_object(), *expected = json_object();
    statement_add_names(cast->statement, own);
    statement_add_names(expectation, expected);
    size_t apart_count = json_object_size(own) + json_object_size(expected);
    json_object_update_new(own, expected);
    bool shares_a_name = json_object_size(own) < apart_count;
    json_decref(own);
    return shares_a_name || covers_an_area(skill_of(stage, cast));
}

void cast_log_explain(const struct stage *stage, const struct statement *expectation)
{
    const struct logged_cast *casts = stage->casts;
    bool any_is_relevant = false;
    for (size_t i = 0; i < arrlenu(casts); i++)
        any_is_relevant |= casts[i].seen_tick && is_relevant(stage, &casts[i], expectation);

    const struct logged_cast *chosen[MAX_EXPLAINED_CASTS];
    size_t count = 0;
    for (size_t i = arrlenu(casts); i-- && count < MAX_EXPLAINED_CASTS;)
        if (casts[i].seen_tick && (!any_is_relevant || is_relevant(stage, &casts[i], expectation)))
            chosen[count++] = &casts[i];
    while (count)
        explain(stage, chosen[--count], expectation);
}
