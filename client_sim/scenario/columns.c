#include "columns.h"

#include <common/array.h>

/* clang-format off */
const struct key SKILL_KEYS[] = {
    {"shape", &SHAPE}, {"range", &DISTANCE}, {"radius", &DISTANCE}, {"angle", &DEGREES},
    {"width", &DISTANCE}, {"damage", &COUNT}, {"heal", &COUNT}, {"pull", &DISTANCE},
    {"push", &DISTANCE}, {"windup_ms", &COUNT}, {"cooldown_ms", &COUNT},
    {"view", &DISTANCE}, {"look", &COUNT}, {"duration_ms", &COUNT},
    {"projectile_speed", &SPEED}, {"linger_ms", &COUNT}, {"pulse_ms", &COUNT}, {"status", &STATUS},
    {"resource", &PROPERTY}, {"cost", &NUMBER}, {"needs_sight", &YES_OR_NO}, {0}};
const struct key STATUS_KEYS[] = {
    {"side", &SIDE}, {"duration_ms", &COUNT}, {"pulse_ms", &COUNT}, {"damage", &COUNT},
    {"heal", &COUNT}, {"speed_percent", &COUNT}, {"stun", &YES_OR_NO}, {"stealth", &YES_OR_NO},
    {0}};
const struct key PROPERTY_KEYS[] = {
    {"type", &PROPERTY_TYPE}, {"default", &TEXT}, {"max", &NUMBER}, {"regen", &NUMBER},
    {"audience", &PROPERTY_AUDIENCE}, {"saved", &YES_OR_NO}, {0}};
const struct key SCENE_KEYS[] = {
    {"map", &TEXT}, {"width", &DISTANCE}, {"height", &DISTANCE}, {"view", &TEXT},
    {"margin", &DISTANCE}, {"pvp", &YES_OR_NO}, {"index", &TEXT}, {"instanced", &YES_OR_NO},
    {"idle_ms", &COUNT}, {"logout_ms", &COUNT}, {"grace_ms", &COUNT}, {0}};
const struct key MONSTER_TYPE_KEYS[] = {
    {"hp", &HEALTH}, {"defence", &COUNT}, {"speed", &SPEED}, {"look", &COUNT},
    {"aggro", &DISTANCE}, {"leash", &DISTANCE}, {"wander", &DISTANCE}, {"skills", &TEXT},
    {"respawn_ms", &COUNT}, {"needs_sight", &YES_OR_NO}, {0}};
const struct key NPC_TYPE_KEYS[] = {
    {"greeting", &SPEECH}, {"look", &COUNT}, {"speed", &SPEED}, {0}};
/* clang-format on */

struct key *columns_of_skills(const json_t *content)
{
    json_t *skill = json_array_get(json_object_get(content, "skills"), 0);
    struct key *keys =
        allocate_zeroed(COUNT_OF(SKILL_KEYS) + json_object_size(skill), sizeof *keys);
    memcpy(keys, SKILL_KEYS, sizeof SKILL_KEYS);
    size_t count = COUNT_OF(SKILL_KEYS) - 1;
    for (void *at = json_object_iter(skill); at; at = json_object_iter_next(skill, at)) {
        const char *column = json_object_iter_key(at);
        if (json_is_number(json_object_iter_value(at)) && !key_find(SKILL_KEYS, column))
            keys[count++] = (struct key){.name = column, .type = &NUMBER};
    }
    return keys;
}

const struct key *key_of_property(const struct definition *property)
{
    static const struct key BY_TYPE[] = {
        {"int", &INTEGER}, {"float", &FRACTION}, {"bool", &YES_OR_NO}, {"text", &TEXT}, {0}};
    const char *type = json_string_value(json_object_get(property->row, "type"));
    return key_find(BY_TYPE, type ? type : "int");
}
