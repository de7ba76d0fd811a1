#include "scripted_content.h"

#include <string.h>

#include <common/memory.h>

static const struct property properties[] = {
    {"count", PROPERTY_INT, .audience = AUDIENCE_NEAR, .is_saved = true},
    {"ratio", PROPERTY_FLOAT, .has_max = true, .max = 1, .audience = AUDIENCE_OWNER},
    {"flag", PROPERTY_BOOL, .audience = AUDIENCE_FAR},
    {"title", PROPERTY_TEXT, .default_value.text = "", .audience = AUDIENCE_MIDDLE},
};

static const struct status statuses[] = {
    {"poison", SIDE_FOES, .duration_ms = 60000, .pulse_ms = 1000, .damage = 1,
     .speed_percent = 100},
    {"stun", SIDE_FOES, .duration_ms = 500, .speed_percent = 100, .stun = true},
    {"haste", SIDE_FRIENDS, .duration_ms = 60000, .pulse_ms = 1000, .heal = 1,
     .speed_percent = 200},
    {"hidden", SIDE_CASTER, .duration_ms = 500, .speed_percent = 100, .stealth = true},
};

const struct content *scripted_content(const char *source, size_t size)
{
    static struct content content;
    static struct skill skills[FIRE + 1];
    static struct scene_plan scenes[SAMPLE_SCENE_COUNT + 1];
    static struct script script;

    content = *sample_content();
    sample_shrink_maze(24);
    sample_add_wall(10, 0, 11, 20);
    memcpy(scenes, content.scenes, SAMPLE_SCENE_COUNT * sizeof *scenes);
    struct scene_plan *vault = &scenes[SAMPLE_SCENE_COUNT];
    *vault = scenes[TOWN];
    vault->name = "vault";
    vault->is_instanced = true;
    vault->idle_ms = 100;

    memcpy(skills, content.skills, SAMPLE_SKILL_COUNT * sizeof *skills);
    skills[BOLT] = (struct skill){"bolt",      SKILL_LINE,      .radius_m = 20,
                                  .damage = 1, .width_m = 0.5F, .projectile_speed_m_s = 10};
    skills[FIRE] = (struct skill){"fire",      SKILL_CIRCLE,     .range_m = 20,  .radius_m = 3,
                                  .damage = 5, .linger_ms = 500, .pulse_ms = 100};
    script = (struct script){"test.lua", source, size};

    content.scenes = scenes;
    content.scene_count = COUNT_OF(scenes);
    content.skills = skills;
    content.skill_count = COUNT_OF(skills);
    content.properties = properties;
    content.property_count = COUNT_OF(properties);
    content.statuses = statuses;
    content.status_count = COUNT_OF(statuses);
    content.scripts = &script;
    content.script_count = 1;
    return &content;
}
