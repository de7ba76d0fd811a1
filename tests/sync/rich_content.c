#include "rich_content.h"

#include <stdio.h>

#include <common/memory.h>
#include <stage.h>

enum {
    TYPE_COUNT = PROPERTY_TEXT + 1,
    GRID_COUNT = TYPE_COUNT * (AUDIENCE_FAR + 1), /* every type, for every audience */
    CRYPT = SAMPLE_SCENE_COUNT,
};

static const struct status statuses[] = {
    {"venom", SIDE_FOES, 1500, .pulse_ms = 500, .damage = 1, .speed_percent = 50},
    {"hidden", SIDE_CASTER, 2500, .speed_percent = 100, .stealth = true},
};

static char property_names[GRID_COUNT][8];
static struct property properties[GRID_COUNT + 1];
static struct skill skills[RICH_SKILL_COUNT];
static struct scene_plan scenes[SAMPLE_SCENE_COUNT + 1];
static struct monster_type monsters[1];
static const struct skill *monster_skills[] = {&skills[STING], &skills[BOLT]};
static const struct camp camp = {monsters, {{30, 30}, {60, 60}}, 6};

static void declare_properties(void)
{
    static const union property_value defaults[TYPE_COUNT] = {
        {.integer = 7}, {.number = 0.5}, {.integer = 1}, {.text = "none"}};
    for (uint32_t i = 0; i < GRID_COUNT; i++) {
        snprintf(property_names[i], sizeof property_names[i], "p%u", i);
        properties[i] = (struct property){property_names[i], i % TYPE_COUNT,
                                          .default_value = defaults[i % TYPE_COUNT],
                                          .audience = i % (AUDIENCE_FAR + 1)};
    }
    properties[GRID_COUNT] =
        (struct property){"mana",          PROPERTY_INT, AUDIENCE_NEAR,   {.integer = 20},
                          .has_max = true, .max = 20,    .regen_per_s = 3};
}

static void declare_skills(const struct content *sample)
{
    memcpy(skills, sample->skills, sizeof *skills * SAMPLE_SKILL_COUNT);
    skills[BOLT] =
        (struct skill){"bolt",      SKILL_LINE,         .range_m = 30, .radius_m = 30,
                       .damage = 1, .cooldown_ms = 900, .width_m = 1,  .projectile_speed_m_s = 15};
    skills[BLAZE] = (struct skill){
        "blaze",     SKILL_CIRCLE,      .range_m = 30,    .radius_m = 3,
        .damage = 1, .linger_ms = 2000, .pulse_ms = 1000, .resource = &properties[GRID_COUNT],
        .cost = 5};
    skills[STING] = (struct skill){"sting", SKILL_CIRCLE, .radius_m = 10, .cooldown_ms = 3000,
                                   .status = &statuses[0]};
    skills[VANISH] = (struct skill){"vanish", SKILL_SINGLE, .status = &statuses[1]};
}

const struct content *rich_content(const struct content *sample)
{
    static struct content content;
    declare_properties();
    declare_skills(sample);
    monsters[0] = (struct monster_type){
        "ghoul",         .hp = 30, .speed_m_s = 3, .aggro_m = 10, .skills = monster_skills,
        .skill_count = 2};
    memcpy(scenes, sample->scenes, sizeof *scenes * SAMPLE_SCENE_COUNT);
    scenes[MAZE].view = (struct view_radii){{8, 16, 24}, 3, 1}; /* so that levels often change */
    scenes[CRYPT] = scenes[TOWN];
    scenes[CRYPT].name = "crypt";
    scenes[CRYPT].is_instanced = true;
    scenes[CRYPT].idle_ms = 500;
    scenes[CRYPT].camps = &camp;
    scenes[CRYPT].camp_count = 1;
    /* The sample's monsters point into its own table of skills. */
    scenes[MAZE].camps = &camp;

    content = *sample;
    content.scenes = scenes;
    content.scene_count = COUNT_OF(scenes);
    content.skills = skills;
    content.skill_count = COUNT_OF(skills);
    content.monsters = monsters;
    content.monster_count = COUNT_OF(monsters);
    content.properties = properties;
    content.property_count = COUNT_OF(properties);
    content.statuses = statuses;
    content.status_count = COUNT_OF(statuses);
    return &content;
}

/* The first of each type is its default, and the others take every form that the wire has. */
static Sl__Value random_value(struct rng *rng, enum property_type type)
{
    static const int64_t integers[] = {
        7, 0, -300, INT32_MIN, INT64_C(1) << 31, -(INT64_C(1) << 53)};
    static const double numbers[] = {0.5, 0, -2.25, 0.1, 1e300, 3e-320};
    static const char *const texts[] = {
        "none", "", "x", "the bold", "\xe7\x8e\x8b", "a longer title, of over a word"};
    uint32_t choice = rng_below(rng, COUNT_OF(integers));
    Sl__Value value = SL__VALUE__INIT;
    if (type == PROPERTY_INT) {
        value.type_case = SL__VALUE__TYPE_INTEGER;
        value.integer = integers[choice];
    } else if (type == PROPERTY_FLOAT) {
        value.type_case = SL__VALUE__TYPE_NUMBER;
        value.number = numbers[choice];
    } else if (type == PROPERTY_BOOL) {
        value.type_case = SL__VALUE__TYPE_FLAG;
        value.flag = choice % 2 == 0;
    } else {
        value.type_case = SL__VALUE__TYPE_TEXT;
        value.text = field_of_text(texts[choice]);
    }
    return value;
}

void queue_rich_command(struct rng *rng)
{
    static const char *const names[] = {"ann", "bob", "cat", "dan", "eve", "fay", "rat", "imp"};
    const char *name = names[rng_below(rng, COUNT_OF(names))];
    const char *other = names[rng_below(rng, COUNT_OF(names))];
    uint32_t kind = rng_below(rng, 40);
    if (kind == 0) {
        teleport(name, "crypt", 45, 45);
    } else if (kind < 10) {
        uint32_t skill = BOLT + kind % 4;
        cast(name, skill, skill <= BLAZE ? other : NULL);
    } else {
        const struct property *property = &properties[rng_below(rng, GRID_COUNT)];
        Sl__Value value = random_value(rng, property->type);
        Sl__NamedValue *named =
            MAKE(NamedValue, named_value, .name = (char *)property->name, .value = &value);
        SET(name, .n_properties = 1, .properties = &named);
    }
}
