/* The Welcome: all that a client needs to decode the frames that follow. */
#include "fields.h"
#include "state.h"

static Sl__SkillInfo describe_skill(const struct skill *skill)
{
    static const Sl__SkillInfo__Shape shapes[] = {
        [SKILL_SINGLE] = SL__SKILL_INFO__SHAPE__SINGLE,
        [SKILL_CIRCLE] = SL__SKILL_INFO__SHAPE__CIRCLE,
        [SKILL_SECTOR] = SL__SKILL_INFO__SHAPE__SECTOR,
    };
    Sl__SkillInfo info = SL__SKILL_INFO__INIT;
    info.name = (char *)skill->name;
    info.shape = shapes[skill->shape];
    info.range_m = skill->range_m;
    info.radius_m = skill->radius_m;
    info.angle_deg = skill->angle_deg;
    info.windup_ms = skill->windup_ms;
    info.cooldown_ms = skill->cooldown_ms;
    info.damage = skill->damage;
    info.heal = skill->heal;
    return info;
}

uint8_t *encode_welcome_field(const struct sync *sync, bool spectator)
{
    const struct content *content = world_content(sync->world);
    struct rules rules = sync->rules;
    Sl__Welcome welcome = SL__WELCOME__INIT;
    welcome.protocol_version = PROTOCOL_VERSION;
    welcome.tick_hz = rules.tick_hz;
    welcome.sync_mode = (char *)rules.policy->name;
    welcome.movement = rules_movement(&rules, spectator);
    welcome.quantum_m = rules.quantum_m;
    welcome.n_tolerances_m = welcome.n_turn_steps = TRACK_COUNT;
    welcome.tolerances_m = rules.tolerances_m;
    welcome.turn_steps = rules.turn_steps;
    welcome.budget_bytes_s = rules_budget_bytes_s(&rules, spectator);

    Sl__SkillInfo *skills = allocate_zeroed(content->skill_count + 1, sizeof *skills);
    for (; welcome.n_skills < content->skill_count; welcome.n_skills++) {
        skills[welcome.n_skills] = describe_skill(&content->skills[welcome.n_skills]);
        arrput(welcome.skills, &skills[welcome.n_skills]);
    }
    for (; spectator && welcome.n_scene_names < content->scene_count; welcome.n_scene_names++)
        arrput(welcome.scene_names, (char *)content->scenes[welcome.n_scene_names].name);

    uint8_t *field = NULL;
    append_message_field(&field, TAG_WELCOME, &welcome.base);
    arrfree(welcome.scene_names);
    arrfree(welcome.skills);
    free(skills);
    return field;
}
