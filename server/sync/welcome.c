#include "welcome.h"

#include "fields.h"

static void add_skill(Sl__Welcome *welcome, const struct skill *skill)
{
    static const Sl__SkillInfo__Shape shapes[] = {
        [SKILL_SINGLE] = SL__SKILL_INFO__SHAPE__SINGLE,
        [SKILL_CIRCLE] = SL__SKILL_INFO__SHAPE__CIRCLE,
        [SKILL_SECTOR] = SL__SKILL_INFO__SHAPE__SECTOR,
        [SKILL_LINE] = SL__SKILL_INFO__SHAPE__LINE,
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
    info.width_m = skill->width_m;
    info.projectile_speed_m_s = skill->projectile_speed_m_s;
    info.linger_ms = skill->linger_ms;
    info.pulse_ms = skill->pulse_ms;
    info.cost = skill->cost;
    info.needs_sight = skill->needs_sight;
    if (skill->status)
        info.status = (char *)skill->status->name;
    if (skill->resource)
        info.resource = (char *)skill->resource->name;
    arrput(welcome->skills, copy_bytes(&info, sizeof info));
    welcome->n_skills++;
}

static void add_property(Sl__Welcome *welcome, const struct property *property)
{
    static const Sl__PropertyInfo__Type types[] = {
        [PROPERTY_INT] = SL__PROPERTY_INFO__TYPE__INT,
        [PROPERTY_FLOAT] = SL__PROPERTY_INFO__TYPE__FLOAT,
        [PROPERTY_BOOL] = SL__PROPERTY_INFO__TYPE__BOOL,
        [PROPERTY_TEXT] = SL__PROPERTY_INFO__TYPE__TEXT,
    };
    Sl__PropertyInfo info = SL__PROPERTY_INFO__INIT;
    info.name = (char *)property->name;
    info.type = types[property->type];
    info.audience = (Sl__PropertyInfo__Audience)(property->audience - AUDIENCE_OWNER);
    if (property->type == PROPERTY_TEXT)
        info.default_text = (char *)property->default_value.text;
    else if (property->type == PROPERTY_FLOAT)
        info.default_number = property->default_value.number;
    else
        info.default_number = (double)property->default_value.integer;
    info.max = property->has_max ? property->max : 0;
    info.regen_s = property->regen_per_s;
    arrput(welcome->properties, copy_bytes(&info, sizeof info));
    welcome->n_properties++;
}

static void add_status(Sl__Welcome *welcome, const struct status *status)
{
    static const Sl__StatusInfo__Side sides[] = {
        [SIDE_FOES] = SL__STATUS_INFO__SIDE__FOES,
        [SIDE_FRIENDS] = SL__STATUS_INFO__SIDE__FRIENDS,
        [SIDE_CASTER] = SL__STATUS_INFO__SIDE__CASTER,
    };
    Sl__StatusInfo info = SL__STATUS_INFO__INIT;
    info.name = (char *)status->name;
    info.side = sides[status->side];
    info.duration_ms = status->duration_ms;
    info.pulse_ms = status->pulse_ms;
    info.damage = status->damage;
    info.heal = status->heal;
    info.speed_percent = status->speed_percent;
    info.stun = status->stun;
    info.stealth = status->stealth;
    arrput(welcome->statuses, copy_bytes(&info, sizeof info));
    welcome->n_statuses++;
}

static void add_tables(Sl__Welcome *welcome, const struct content *content)
{
    for (size_t i = 0; i < content->skill_count; i++)
        add_skill(welcome, &content->skills[i]);
    for (size_t i = 0; i < content->property_count; i++)
        if (content->properties[i].audience != AUDIENCE_SERVER)
            add_property(welcome, &content->properties[i]);
    for (size_t i = 0; i < content->status_count; i++)
        add_status(welcome, &content->statuses[i]);
}

static void free_tables(Sl__Welcome *welcome)
{
    for (size_t i = 0; i < welcome->n_skills; i++)
        free(welcome->skills[i]);
    for (size_t i = 0; i < welcome->n_properties; i++)
        free(welcome->properties[i]);
    for (size_t i = 0; i < welcome->n_statuses; i++)
        free(welcome->statuses[i]);
    arrfree(welcome->skills);
    arrfree(welcome->properties);
    arrfree(welcome->statuses);
    arrfree(welcome->scene_names);
}

uint8_t *welcome_encode(const struct content *content, const struct sync_config *config,
                        bool spectator, uint32_t features)
{
    Sl__Welcome welcome = SL__WELCOME__INIT;
    welcome.protocol_version = PROTOCOL_VERSION;
    welcome.tick_hz = config->tick_hz;
    welcome.sync_mode = (char *)config->mode->name;
    welcome.movement = config_movement(config, spectator);
    welcome.quantum_m = config->quantum_m;
    welcome.n_tolerances_m = welcome.n_turn_steps = TRACK_COUNT;
    welcome.tolerances_m = (float *)config->tolerances_m;
    welcome.turn_steps = (uint32_t *)config->turn_steps;
    welcome.budget_bytes_s = config_budget_bytes_s(config, spectator);
    welcome.batch_ticks = config_batch_ticks(config, spectator);
    welcome.features = features;
    add_tables(&welcome, content);
    for (; spectator && welcome.n_scene_names < content->scene_count; welcome.n_scene_names++)
        arrput(welcome.scene_names, (char *)content->scenes[welcome.n_scene_names].name);

    uint8_t *field = NULL;
    append_message_field(&field, TAG_WELCOME, &welcome.base);
    free_tables(&welcome);
    return field;
}
