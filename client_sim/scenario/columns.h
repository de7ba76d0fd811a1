/* The columns of the data tables, as the keys of the statements that add a row. */
#pragma once

#include "values.h"

extern const struct key SKILL_KEYS[], STATUS_KEYS[], PROPERTY_KEYS[], SCENE_KEYS[];
extern const struct key MONSTER_TYPE_KEYS[], NPC_TYPE_KEYS[];

/* SKILL_KEYS, and any numeric column that the content's skills have gained. The caller frees it. */
struct key *columns_of_skills(const json_t *content);

/* The key that stands for a row of properties.csv. */
const struct key *key_of_property(const struct definition *property);
