/* The columns of monsters.csv. */
#include "tables.h"

#define ROW struct monster_type

static void read_skills(struct reading reading, void *row)
{
    struct monster_type *monster = row;
    monster->skills = read_skill_list(reading, &reading.tables->skills, MAX_MONSTER_SKILLS,
                                      &monster->skill_count);
}

static json_t *skills_to_json(const void *row)
{
    const struct monster_type *monster = row;
    return skill_list_to_json(monster->skills, monster->skill_count);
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
    TEXT_FIELD("needs_sight", needs_sight, flag_field, 0, LATE),
};

const struct layout monster_layout = {"monsters.csv", "monster", fields, COUNT_OF(fields),
                                      .row_bytes = sizeof(ROW)};
