#include "truth.h"

#include <common/array.h>

#include "facts.h"

/* clang-format off */
const struct key TRUTH_KEYS[] = {
    {"hp", &COUNT, "hp"}, {"max_hp", &COUNT, "max_hp"},
    {"x", &COORDINATE, "position"}, {"y", &COORDINATE, "position"},
    {"facing", &DEGREES, "heading_deg"}, {"look", &COUNT, "look"}, {"scene", &SCENE, "scene"},
    {"status", &STATUS}, {0}};
/* clang-format on */

static json_t *facts_of_values(Sl__NamedValue *const *values, size_t count)
{
    json_t *facts = json_object();
    for (size_t i = 0; i < count; i++)
        json_object_set_new(facts, values[i]->name, fact_of_value(values[i]->value));
    return facts;
}

static json_t *facts_of_entity(const Sl__Truth__Entity *entity)
{
    json_t *statuses = json_array();
    for (size_t i = 0; i < entity->n_statuses; i++)
        json_array_append_new(statuses, json_string(entity->statuses[i]->name));
    json_t *facts = facts_of_message(TRUTH_KEYS, &entity->base);
    json_object_set_new(facts, "name", json_string(*entity->skill ? entity->skill : entity->name));
    json_object_set_new(facts, "id", json_integer(entity->id));
    json_object_set_new(facts, "kind",
                        fact_of_enumerated(&sl__entity_kind__descriptor, (int)entity->kind));
    json_object_set_new(facts, "status", statuses);
    if (entity->instance)
        json_object_set_new(facts, "instance", json_integer(entity->instance));
    if (entity->n_properties)
        json_object_set_new(facts, "properties",
                            facts_of_values(entity->properties, entity->n_properties));
    return facts;
}

static json_t *facts_of_area(const Sl__Note__Area *area)
{
    if (!area)
        return NULL;
    double facing_deg = atan2((double)area->direction->y, area->direction->x) * 180 / M_PI;
    return json_pack("{ss sf sf sf sf sf sf}", "shape", area->shape, "x", area->origin->x, "y",
                     area->origin->y, "facing", facing_deg, "radius", area->radius_m, "angle",
                     area->angle_deg, "width", area->width_m);
}

static json_t *facts_of_note(const Sl__Note *note)
{
    json_t *text = json_string(note->text);
    return json_pack("{so so ss sI sI sI so*}", "kind",
                     fact_of_enumerated(&sl__note__kind__descriptor, (int)note->kind), "text",
                     text ? text : json_string("(a text that is not UTF-8)"), "scene", note->scene,
                     "instance", (json_int_t)note->instance, "subject",
                     (json_int_t)note->subject_id, "other", (json_int_t)note->other_id, "area",
                     facts_of_area(note->area));
}

static void replace_with_empty(json_t **array)
{
    json_decref(*array);
    *array = json_array();
}

void truth_update(struct truth *truth, const Sl__Truth *latest)
{
    if (!truth->names) {
        truth->names = json_object();
        truth->property_defaults =
            facts_of_values(latest->property_defaults, latest->n_property_defaults);
    }
    replace_with_empty(&truth->entities);
    replace_with_empty(&truth->effects);
    replace_with_empty(&truth->notes);
    for (size_t i = 0; i < latest->n_entities; i++) {
        const Sl__Truth__Entity *entity = latest->entities[i];
        bool is_effect = *entity->skill;
        json_t *facts = facts_of_entity(entity);
        json_object_setn_nocheck(truth->names, (const char *)&entity->id, sizeof entity->id,
                                 is_effect ? json_null() : json_object_get(facts, "name"));
        json_array_append_new(is_effect ? truth->effects : truth->entities, facts);
    }
    for (size_t i = 0; i < latest->n_notes; i++)
        json_array_append_new(truth->notes, facts_of_note(latest->notes[i]));
}

void truth_free(struct truth *truth)
{
    json_decref(truth->entities);
    json_decref(truth->effects);
    json_decref(truth->notes);
    json_decref(truth->property_defaults);
    json_decref(truth->names);
}

static const json_t *entry_of_id(const struct truth *truth, uint32_t id)
{
    return json_object_getn(truth->names, (const char *)&id, sizeof id);
}

const char *truth_name_of_id(const struct truth *truth, uint32_t id)
{
    const char *name = json_string_value(entry_of_id(truth, id));
    return name ? name : "(unknown)";
}

bool truth_is_effect(const struct truth *truth, uint32_t id)
{
    return json_is_null(entry_of_id(truth, id));
}

json_t *truth_with_defaults(const struct truth *truth, const json_t *entity,
                            const struct statement *statement)
{
    json_t *properties = json_object();
    for (size_t i = 0; i < arrlenu(statement->pairs); i++) {
        const struct pair *pair = &statement->pairs[i];
        if (pair->is_property)
            json_object_set(properties, pair->name,
                            json_object_get(truth->property_defaults, pair->name));
    }
    json_object_update(properties, json_object_get(entity, "properties"));
    json_t *facts = json_copy((json_t *)entity);
    json_object_set_new(facts, "properties", properties);
    return facts;
}

float entities_distance_m(const json_t *a, const json_t *b)
{
    if (strcmp(fact_text(a, "scene"), fact_text(b, "scene")) != 0 ||
        fact_number(a, "instance") != fact_number(b, "instance"))
        return INFINITY;
    return vec2_distance(fact_position(a), fact_position(b));
}

const json_t *entities_find(const json_t *entities, const char *name, const json_t *origin)
{
    const json_t *best = NULL;
    for (size_t i = 0; i < json_array_size(entities); i++) {
        const json_t *entity = json_array_get(entities, i);
        if (strcmp(fact_text(entity, "name"), name) == 0 &&
            (!best || entities_distance_m(entity, origin) < entities_distance_m(best, origin)))
            best = entity;
    }
    return best;
}
