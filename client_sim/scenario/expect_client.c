/* Expectations about what one client decoded from its own socket. */
#include "expectations.h"

#include <common/array.h>

#include "facts.h"
#include "verdict.h"

/* clang-format off */
const struct key MIRROR_KEYS[] = {
    {"level", &LEVEL}, {"kind", &ENTITY_KIND}, {"x", &COORDINATE}, {"y", &COORDINATE},
    {"name", &TEXT}, {"look", &COUNT}, {"hp", &COUNT}, {"max_hp", &COUNT}, {"facing", &DEGREES},
    {"status", &STATUS}, {0}};
const struct key BYE_KEYS[] = {{"reason", &REASON, "reason"}, {0}};
/* clang-format on */

/* ---- The mirror ---- */

/* Holds only what the entity's level lets a client know. */
static json_t *facts_of_mirrored(const struct mirrored_entity *entity, const char *true_name)
{
    char *kind = enumeration_word(&sl__entity_kind__descriptor, (int)entity->kind);
    json_t *facts = json_pack("{s:s, s:i, s:s, s:f, s:f}", "of", true_name, "level", entity->level,
                              "kind", kind, "x", entity->position.x, "y", entity->position.y);
    free(kind);
    if (entity->level <= 2)
        json_object_update_new(facts, json_pack("{s:s?, s:I}", "name", entity->name, "look",
                                                (json_int_t)entity->look));
    if (entity->level == 1)
        json_object_update_new(facts, json_pack("{s:I, s:I, s:f}", "hp", (json_int_t)entity->hp,
                                                "max_hp", (json_int_t)entity->max_hp, "facing",
                                                entity->heading_deg));
    return facts;
}

static json_t *fact_of_known(const struct sl_value *value)
{
    if (value->type == SL_VALUE_TEXT)
        return json_string(value->text);
    return value->type == SL_VALUE_BOOL ? json_string(YES_OR_NO.choices[value->number != 0])
                                        : json_real(value->number);
}

/* The properties and statuses that the client knows it to have. */
static void add_values(json_t *facts, const struct mirror *mirror,
                       const struct mirrored_entity *entity)
{
    const Sl__Welcome *welcome = mirror_welcome(mirror);
    json_t *properties = json_object();
    json_object_set_new(facts, "properties", properties);
    for (size_t i = 0; i < welcome->n_properties; i++) {
        const char *name = welcome->properties[i]->name;
        const struct sl_value *value = mirror_property(mirror, entity->id, name);
        if (value)
            json_object_set_new(properties, name, fact_of_known(value));
    }
    if (entity->level > 1)
        return;
    json_t *statuses = json_array();
    json_object_set_new(facts, "status", statuses);
    for (size_t i = 0; i < welcome->n_statuses; i++)
        if (mirror_has_status(mirror, entity->id, welcome->statuses[i]->name))
            json_array_append_new(statuses, json_string(welcome->statuses[i]->name));
}

/* A client that is not connected sees nothing. */
static size_t count_mirrored(const struct player *player)
{
    bool is_open = client_state(player->client) == CLIENT_OPEN;
    return is_open ? mirror_entity_count(client_mirror(player->client)) : 0;
}

/* An array of facts, which the caller owns. It leaves out projectiles and areas. */
static json_t *read_mirror(const struct player *player)
{
    const struct mirror *mirror = client_mirror(player->client);
    json_t *entities = json_array();
    for (size_t i = 0; i < count_mirrored(player); i++) {
        struct mirrored_entity entity = mirror_entity_at(mirror, i, player->stage->server_tick);
        if (truth_is_effect(&player->stage->truth, entity.id))
            continue;
        json_t *facts =
            facts_of_mirrored(&entity, truth_name_of_id(&player->stage->truth, entity.id));
        add_values(facts, mirror, &entity);
        json_array_append_new(entities, facts);
    }
    return entities;
}

static void add_to_tally(json_t *tally, const char *name, int amount)
{
    json_object_set_new(tally, name, json_real(fact_number(tally, name) + amount));
}

/* For each name, how many more of it are seen than were expected. Zeros are left out. */
static json_t *tally_surplus(const struct player *player, const json_t *seen,
                             const struct statement *statement)
{
    json_t *tally = json_object();
    for (size_t i = 0; i < json_array_size(seen); i++)
        add_to_tally(tally, fact_text(json_array_get(seen, i), "of"), 1);
    json_object_del(tally, player->name);
    for (size_t i = 1; i < arrlenu(statement->values); i++)
        add_to_tally(tally, statement->values[i].text, -1);
    for (size_t i = 1; i < arrlenu(statement->values); i++)
        if (fact_number(tally, statement->values[i].text) == 0)
            json_object_del(tally, statement->values[i].text);
    return tally;
}

static void print_seen(FILE *stream, const struct player *player, const json_t *seen)
{
    fprintf(stream, "  %s sees", player->name);
    for (size_t i = 0; i < json_array_size(seen); i++) {
        const char *name = fact_text(json_array_get(seen, i), "of");
        if (strcmp(name, player->name) != 0)
            fprintf(stream, " %s", name);
    }
    fputs(json_array_size(seen) > 1 ? "\n" : " nobody\n", stream);
}

static void print_truth_around(const struct player *player, const char *name)
{
    const struct stage *stage = player->stage;
    verdict_print_truth(stage, name, entities_find(stage->truth.entities, player->name, NULL));
}

bool expect_sees(struct stage *stage, const struct statement *statement)
{
    const struct player *player = stage_subject(stage, statement);
    if (!player)
        return false;
    json_t *seen = read_mirror(player), *surplus = tally_surplus(player, seen, statement);
    bool holds = json_object_size(surplus) == 0;
    if (!holds) {
        print_seen(verdict_begin(stage, statement), player, seen);
        print_truth_around(player, player->name);
        for (void *at = json_object_iter(surplus); at; at = json_object_iter_next(surplus, at))
            print_truth_around(player, json_object_iter_key(at));
    }
    json_decref(seen);
    json_decref(surplus);
    return holds || verdict_end(stage, statement);
}

/* A client knows an effect's skill as its look, so only from level 2. */
bool expect_effects(struct stage *stage, const struct statement *statement)
{
    const struct player *player = stage_subject(stage, statement);
    if (!player)
        return false;
    const struct value *kind = &statement->values[2], *skill = &arrlast(statement->values);
    size_t count = 0;
    for (size_t i = 0; i < count_mirrored(player); i++) {
        struct mirrored_entity entity =
            mirror_entity_at(client_mirror(player->client), i, stage->server_tick);
        count += (int)entity.kind == (int)kind->number &&
                 (skill == kind || (entity.level <= 2 && entity.look == skill->number));
    }
    if ((double)count == statement->values[1].number)
        return true;
    fprintf(verdict_begin(stage, statement), "  %s sees %zu of these\n", player->name, count);
    return verdict_end_with_casts(stage, statement);
}

static double tolerance_of(const struct player *player, const json_t *mirrored)
{
    return mirror_tolerance_m(client_mirror(player->client),
                              (uint8_t)fact_number(mirrored, "level"));
}

static void print_shown(FILE *stream, const struct player *player, const json_t *mirrored)
{
    static const char *const LEVEL_NOTES[] = {"", " (level 2 knows no health, facing or status)",
                                              " (level 3 knows only kind and position)"};
    fprintf(stream, "  %s shows %s", player->name, fact_text(mirrored, "of"));
    facts_print(stream, mirrored, MIRROR_KEYS);
    fprintf(stream, "%s\n", LEVEL_NOTES[(size_t)fact_number(mirrored, "level") - 1]);
}

bool expect_shows(struct stage *stage, const struct statement *statement)
{
    const struct player *player = stage_subject(stage, statement);
    if (!player)
        return false;
    const char *name = statement->values[1].text;
    json_t *seen = read_mirror(player);
    const json_t *shown = NULL;
    bool holds = false;
    for (size_t i = 0; i < json_array_size(seen) && !holds; i++) {
        const json_t *mirrored = json_array_get(seen, i);
        if (strcmp(fact_text(mirrored, "of"), name) != 0)
            continue;
        shown = mirrored;
        holds = facts_satisfy(mirrored, statement, tolerance_of(player, mirrored));
    }
    /* Of one that it does not see, a client knows no property. */
    holds |= !shown && statement->pairs && facts_satisfy(NULL, statement, 0);
    if (!holds) {
        FILE *stream = verdict_begin(stage, statement);
        if (shown)
            print_shown(stream, player, shown);
        else
            print_seen(stream, player, seen);
        print_truth_around(player, name);
    }
    json_decref(seen);
    return holds || verdict_end_with_casts(stage, statement);
}

/* ---- The inbox ---- */

bool expect_nothing(struct stage *stage, const struct statement *statement)
{
    struct player *player = stage_subject(stage, statement);
    if (!player)
        return false;
    if (inbox_count(&player->inbox, (struct message_filter){.statement = statement}) == 0)
        return true;
    verdict_begin(stage, statement);
    verdict_print_inbox(player, NULL);
    return verdict_end(stage, statement);
}

/* Its level decides which broadcasts about the subject reach the player. */
static void print_level(const struct player *player, const char *subject,
                        const struct message_kind *kind)
{
    FILE *stream = player->stage->report;
    json_t *seen = read_mirror(player);
    int level = 0;
    for (size_t i = 0; i < json_array_size(seen); i++) {
        const json_t *mirrored = json_array_get(seen, i);
        if (strcmp(fact_text(mirrored, "of"), subject) == 0 &&
            (level == 0 || fact_number(mirrored, "level") < level))
            level = (int)fact_number(mirrored, "level");
    }
    json_decref(seen);
    if (level == 0)
        fprintf(stream, "  %s does not see %s\n", player->name, subject);
    else if (level > 1)
        fprintf(stream, "  %s sees %s at level %d%s\n", player->name, subject, level,
                kind->is_combat ? ", and onlookers hear of combat only at level 1" : "");
}

/* The statement's values from `kind_index` on are the kind, and perhaps whom it is about. */
static bool expect_between(struct stage *stage, const struct statement *statement,
                           size_t kind_index, double least, double most)
{
    struct player *player = stage_subject(stage, statement);
    if (!player)
        return false;
    const struct message_kind *kind = message_kind_named(statement->values[kind_index].text);
    const struct value *last = &arrlast(statement->values);
    const char *subject = last->type == &SUBJECT ? last->text : NULL;
    size_t count = inbox_count(&player->inbox, (struct message_filter){kind, subject, statement});
    if ((double)count >= least && (double)count <= most)
        return true;
    fprintf(verdict_begin(stage, statement), "  %s got %zu of these\n", player->name, count);
    verdict_print_inbox(player, kind);
    if (subject)
        print_truth_around(player, subject);
    if (subject && strcmp(subject, player->name) != 0)
        print_level(player, subject, kind);
    return kind->is_combat ? verdict_end_with_casts(stage, statement)
                           : verdict_end(stage, statement);
}

bool expect_count(struct stage *stage, const struct statement *statement)
{
    double count = statement->values[1].number;
    return expect_between(stage, statement, 2, count, count);
}

bool expect_some(struct stage *stage, const struct statement *statement)
{
    return expect_between(stage, statement, 1, 1, HUGE_VAL);
}

bool expect_dropped(struct stage *stage, const struct statement *statement)
{
    struct player *player = stage_subject(stage, statement);
    if (!player)
        return false;
    enum client_state state = client_state(player->client);
    const Sl__Bye *bye = mirror_bye(client_mirror(player->client));
    json_t *facts = bye ? facts_of_message(BYE_KEYS, &bye->base) : NULL;
    player->drop_is_expected = state == CLIENT_DISMISSED || state == CLIENT_LOST;
    bool holds = player->drop_is_expected && facts_satisfy(facts, statement, 0);
    json_decref(facts);
    if (holds)
        return true;
    FILE *stream = verdict_begin(stage, statement);
    if (state == CLIENT_OPEN)
        fprintf(stream, "  as far as it has read, %s is still connected\n", player->name);
    return verdict_end(stage, statement);
}
