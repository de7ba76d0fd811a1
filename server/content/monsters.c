/* The columns of monsters.csv. */
#include "loader.h"

#include <common/array.h>
#include <common/spelling.h>

#define ROW struct monster_type

static void add_skill(struct reading reading, const char *name, const struct skill ***skills)
{
    struct loader *loader = reading.loader;
    const struct skill *skill = catalogue_find(&loader->skills, name);
    if (skill)
        arrput(*skills, skill);
    else
        catalogue_report_unknown(&loader->skills, name, reading.cell->place, &loader->problems);
}

/* Text that is one skill's name is not split, so a name may hold a space. Otherwise it is split at
 * punctuation, and only what is still unknown is split at spaces. */
static void add_skills(struct reading reading, const char *text, const char *const *separators,
                       const struct skill ***skills)
{
    if (!*separators || catalogue_find(&reading.loader->skills, text)) {
        add_skill(reading, text, skills);
        return;
    }
    char *folded = spelling_folded(text), *rest;
    for (char *part = strtok_r(folded, *separators, &rest); part;
         part = strtok_r(NULL, *separators, &rest))
        add_skills(reading, part, separators + 1, skills);
    free(folded);
}

static void read_skills(struct reading reading, void *member)
{
    static const char *const separators[] = {",;|/\n", " \t", NULL};
    struct monster_type *monster = member;
    const struct skill **skills = NULL;
    if (reading.cell->filled)
        add_skills(reading, reading.cell->text, separators, &skills);

    monster->skill_count = arrlenu(skills);
    monster->skills =
        loader_keep(reading.loader, copy_bytes(skills, arrlenu(skills) * sizeof *skills));
    arrfree(skills);
    if (monster->skill_count > MAX_MONSTER_SKILLS)
        report_problem(&reading.loader->problems, reading.cell->place,
                       "the monster has %zu skills, and the limit is %d", monster->skill_count,
                       MAX_MONSTER_SKILLS);
}

static json_t *skills_to_json(const void *member)
{
    const struct monster_type *monster = member;
    json_t *names = json_array();
    for (size_t i = 0; i < monster->skill_count; i++)
        json_array_append_new(names, json_string(monster->skills[i]->name));
    return names;
}

static const struct field_type skills_field = {read_skills, skills_to_json};

static const struct field fields[] = {
    NAME_FIELD(name),
    WHOLE_FIELD("hp", hp, NULL, 1, MAX_AMOUNT, 100),
    WHOLE_FIELD("defence", defence, NULL, 0, MAX_AMOUNT, 0),
    FLOAT_FIELD("speed", speed_m_s, "m/s", 0, MAX_SPEED_M_S, 5),
    FLOAT_FIELD("aggro", aggro_m, "m", 0, MAX_DISTANCE_M, 0),
    FLOAT_FIELD("leash", leash_m, "m", 0, MAX_DISTANCE_M, 0),
    FLOAT_FIELD("wander", wander_m, "m", 0, MAX_DISTANCE_M, 0),
    /* It fills two members, so it is given the whole row. */
    {{.name = "skills"}, .type = &skills_field},
    WHOLE_FIELD("respawn_ms", respawn_ms, "ms", 0, MAX_AMOUNT, 0),
    WHOLE_FIELD("look", look, NULL, 0, MAX_AMOUNT, 0),
};

const struct layout monster_layout = {
    "monsters.csv", "monster", fields, COUNT_OF(fields), sizeof(ROW), NULL,
};
