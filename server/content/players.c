/* The columns of players.csv. */
#include "tables.h"

#define ROW struct player_type

static void read_skills(struct reading reading, void *row)
{
    struct player_type *player = row;
    player->skills =
        read_skill_list(reading, &reading.tables->skills, MAX_PLAYER_SKILLS, &player->skill_count);
}

static json_t *skills_to_json(const void *row)
{
    const struct player_type *player = row;
    return skill_list_to_json(player->skills, player->skill_count);
}

static const struct field_type skills_field = {read_skills, skills_to_json};

static const struct field fields[] = {
    NAME_FIELD(name),
    WHOLE_FIELD("hp", hp, NULL, 1, MAX_AMOUNT, DEFAULT_PLAYER_HP),
    WHOLE_FIELD("defence", defence, NULL, 0, MAX_AMOUNT, 0),
    FLOAT_FIELD("speed", speed_m_s, "m/s", 0, MAX_SPEED_M_S, DEFAULT_PLAYER_SPEED_M_S),
    /* It fills two members, so it is given the whole row. */
    {{.name = "skills"}, .type = &skills_field},
};

static void warn_of_second_row(struct reading reading, void *row, const struct table_row *cells)
{
    (void)row;
    const struct catalogue *players = &reading.tables->players;
    if (players->count == 1)
        report_warning(reading.problems, cells->cells[0].place,
                       "every player is a \"%s\", so this row and those below it are not used",
                       ((const struct player_type *)players->rows)->name);
}

const struct layout player_layout = {
    "players.csv", "player type",      fields,          COUNT_OF(fields),
    sizeof(ROW),   warn_of_second_row, .is_late = true,
};
