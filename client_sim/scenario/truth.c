#include "truth.h"

#include <string.h>

#include "facts.h"

/* clang-format off */
const struct key TRUTH_KEYS[] = {
    {"hp", &COUNT, "hp"}, {"x", &COORDINATE, "position"}, {"y", &COORDINATE, "position"},
    {"facing", &DEGREES, "heading_deg"}, {"look", &COUNT, "look"}, {"scene", &SCENE, "scene"}, {0}};
/* clang-format on */

void truth_update(struct truth *truth, const Sl__Truth *latest)
{
    if (!truth->names)
        truth->names = json_object();
    json_decref(truth->entities);
    truth->entities = json_array();
    for (size_t i = 0; i < latest->n_entities; i++) {
        const Sl__Truth__Entity *entity = latest->entities[i];
        json_t *facts = facts_of_message(TRUTH_KEYS, &entity->base);
        json_object_set_new(facts, "name", json_string(entity->name));
        json_object_set_new(facts, "id", json_integer(entity->id));
        json_array_append_new(truth->entities, facts);
        json_object_setn_nocheck(truth->names, (const char *)&entity->id, sizeof entity->id,
                                 json_object_get(facts, "name"));
    }
}

void truth_free(struct truth *truth)
{
    json_decref(truth->entities);
    json_decref(truth->names);
}

const char *truth_name_of_id(const struct truth *truth, uint32_t id)
{
    const json_t *name = json_object_getn(truth->names, (const char *)&id, sizeof id);
    return name ? json_string_value(name) : "(unknown)";
}

float entities_distance_m(const json_t *a, const json_t *b)
{
    if (strcmp(fact_text(a, "scene"), fact_text(b, "scene")) != 0)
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
