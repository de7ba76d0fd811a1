#include "inbox.h"

#include <common/array.h>

#include "facts.h"

/* ---- Receiving ---- */

static void keep(struct inbox *inbox, const struct message_kind *kind, json_t *facts)
{
    if (!json_object_get(facts, "of"))
        json_object_set_new(facts, "of", json_string(inbox->owner));
    arrput(inbox->messages, ((struct message){.kind = kind, .facts = facts}));
}

static void keep_sighting(struct inbox *inbox, const char *kind, uint32_t id)
{
    keep(inbox, message_kind_named(kind), json_pack("{s:I}", "of", (json_int_t)id));
}

static void on_enter(void *inbox, uint32_t id)
{
    keep_sighting(inbox, "enter", id);
}

static void on_leave(void *inbox, uint32_t id)
{
    keep_sighting(inbox, "leave", id);
}

static void drop_unused_fields(json_t *facts, const Sl__Refusal *refusal)
{
    if (refusal->action != SL__INTENT__ACTION_CAST)
        json_object_del(facts, "skill");
    if (!*refusal->name)
        json_object_del(facts, "name");
    if (!*refusal->detail)
        json_object_del(facts, "detail");
}

static void on_message(void *inbox, const Sl__Message *message)
{
    const ProtobufCFieldDescriptor *body =
        protobuf_c_message_descriptor_get_field(&sl__message__descriptor, message->body_case);
    const struct message_kind *kind = body ? message_kind_named(body->name) : NULL;
    if (!kind)
        return;
    /* The bodies share one place in a union. */
    json_t *facts = facts_of_message(kind->keys, (const ProtobufCMessage *)message->cast);
    if (message->body_case == SL__MESSAGE__BODY_REFUSAL)
        drop_unused_fields(facts, message->refusal);
    keep(inbox, kind, facts);
}

struct mirror_listener inbox_listener(struct inbox *inbox)
{
    return (struct mirror_listener){
        .context = inbox, .entered = on_enter, .left = on_leave, .message = on_message};
}

/* NULL for an id that stands for nothing. */
static const char *name_of_id(const struct scenario *scenario, const struct truth *truth,
                              const struct key *key, size_t id)
{
    const struct definition *skills = scenario->lists[LIST_SKILLS];
    if (key->type == &SKILL)
        return id < arrlenu(skills) ? skills[id].name : NULL;
    return id ? truth_name_of_id(truth, (uint32_t)id) : NULL;
}

static void name_ids(const struct scenario *scenario, const struct truth *truth,
                     const struct message *message)
{
    for (const struct key *key = message->kind->keys; key->name; key++) {
        const json_t *id = json_object_get(message->facts, key->name);
        if (!value_type_is_name(key->type) || !json_is_integer(id))
            continue;
        const char *name = name_of_id(scenario, truth, key, (size_t)json_integer_value(id));
        json_object_set_new(message->facts, key->name, json_string(name ? name : ""));
    }
}

/* Projectiles and areas come into view and leave it too, but they are nobody. */
void inbox_end_tick(struct inbox *inbox, uint32_t tick, const struct scenario *scenario,
                    const struct truth *truth)
{
    for (size_t i = inbox->named_count; i < arrlenu(inbox->messages); i++) {
        struct message message = inbox->messages[i];
        if (truth_is_effect(truth, (uint32_t)fact_number(message.facts, "of"))) {
            json_decref(message.facts);
            continue;
        }
        message.tick = tick;
        name_ids(scenario, truth, &message);
        inbox->messages[inbox->named_count++] = message;
    }
    arrsetlen(inbox->messages, inbox->named_count);
}

void inbox_clear(struct inbox *inbox)
{
    for (size_t i = 0; i < arrlenu(inbox->messages); i++)
        json_decref(inbox->messages[i].facts);
    arrfree(inbox->messages);
    json_decref(inbox->tallies);
    *inbox = (struct inbox){.owner = inbox->owner};
}

/* ---- Counting ---- */

static bool names_another(const struct inbox *inbox, const struct message *message)
{
    for (const struct key *key = message->kind->keys; key->name; key++) {
        const char *name = fact_text(message->facts, key->name);
        if (key->type == &SUBJECT && *name && strcmp(name, inbox->owner) != 0)
            return true;
    }
    return false;
}

static bool fits(const struct inbox *inbox, const struct message *message,
                 struct message_filter filter)
{
    if (!filter.kind)
        return names_another(inbox, message);
    return message->kind == filter.kind && facts_satisfy(message->facts, filter.statement, 0) &&
           (!filter.subject || strcmp(fact_text(message->facts, "of"), filter.subject) == 0);
}

/* The same text for filters that mean the same. The caller frees it. */
static char *question_of(struct message_filter filter)
{
    json_t *parts = json_pack("[s?s?]", filter.kind ? filter.kind->name : NULL, filter.subject);
    for (size_t i = 0; i < arrlenu(filter.statement->pairs); i++) {
        const struct pair *pair = &filter.statement->pairs[i];
        json_array_append_new(
            parts, json_pack("[sis]", pair->key->name, (int)pair->comparison, pair->value.text));
    }
    char *question = json_dumps(parts, JSON_COMPACT);
    json_decref(parts);
    return question;
}

size_t inbox_count(struct inbox *inbox, struct message_filter filter)
{
    if (!inbox->tallies)
        inbox->tallies = json_object();
    char *question = question_of(filter);
    const json_t *tally = json_object_get(inbox->tallies, question);
    size_t count = (size_t)fact_number(tally, "fit");
    for (size_t i = (size_t)fact_number(tally, "read"); i < inbox->named_count; i++)
        count += fits(inbox, &inbox->messages[i], filter);
    json_object_set_new(
        inbox->tallies, question,
        json_pack("{sIsI}", "read", (json_int_t)inbox->named_count, "fit", (json_int_t)count));
    free(question);
    return count;
}

void message_print(FILE *stream, const struct message *message)
{
    fprintf(stream, "    tick %u: %s of %s", message->tick, message->kind->name,
            fact_text(message->facts, "of"));
    facts_print(stream, message->facts, message->kind->keys + 1);
    fputc('\n', stream);
}
