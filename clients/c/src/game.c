#include "game.h"

#include "errors.h"
#include "queue.h"
#include "wire.h"

enum {
    MAX_TURN_STEP = 1 << 20,
    MAX_TICK_HZ = 10000,
};

enum welcome_list {
    LIST_SKILLS = 3,
    LIST_TOLERANCES = 7,
    LIST_TURN_STEPS = 8,
    LIST_SCENE_NAMES = 10,
    LIST_PROPERTIES = 11,
    LIST_STATUSES = 12,
};

static const struct wire_slot welcome_slots[] = {
    [2] = SLOT(AS_U32, struct game, welcome.tick_hz),
    [4] = SLOT(AS_TEXT, struct game, welcome.sync_mode),
    [5] = SLOT(AS_U32, struct game, movement),
    [6] = SLOT(AS_FIXED_32, struct game, welcome.quantum_m),
    [9] = SLOT(AS_U32, struct game, welcome.budget_bytes_s),
    [13] = SLOT(AS_U32, struct game, welcome.batch_ticks),
    [14] = SLOT(AS_U32, struct game, welcome.features),
};

static const struct wire_slot skill_slots[] = {
    [1] = SLOT(AS_TEXT, struct sl_skill, name),
    [2] = SLOT(AS_U32, struct sl_skill, shape),
    [3] = SLOT(AS_FIXED_32, struct sl_skill, range_m),
    [4] = SLOT(AS_FIXED_32, struct sl_skill, radius_m),
    [5] = SLOT(AS_FIXED_32, struct sl_skill, angle_deg),
    [6] = SLOT(AS_U32, struct sl_skill, windup_ms),
    [7] = SLOT(AS_U32, struct sl_skill, cooldown_ms),
    [8] = SLOT(AS_U32, struct sl_skill, damage),
    [9] = SLOT(AS_U32, struct sl_skill, heal),
    [10] = SLOT(AS_FIXED_32, struct sl_skill, width_m),
    [11] = SLOT(AS_FIXED_32, struct sl_skill, projectile_speed_m_s),
    [12] = SLOT(AS_U32, struct sl_skill, linger_ms),
    [13] = SLOT(AS_U32, struct sl_skill, pulse_ms),
    [14] = SLOT(AS_TEXT, struct sl_skill, status),
    [15] = SLOT(AS_TEXT, struct sl_skill, resource),
    [16] = SLOT(AS_DOUBLE, struct sl_skill, cost),
    [17] = SLOT(AS_BOOL, struct sl_skill, needs_sight),
};

static const struct wire_slot property_slots[] = {
    [1] = SLOT(AS_TEXT, struct sl_property, name),
    [2] = SLOT(AS_U32, struct sl_property, default_value.type),
    [3] = SLOT(AS_U32, struct sl_property, audience),
    [4] = SLOT(AS_DOUBLE, struct sl_property, default_value.number),
    [5] = SLOT(AS_TEXT, struct sl_property, default_value.text),
    [6] = SLOT(AS_DOUBLE, struct sl_property, max),
    [7] = SLOT(AS_DOUBLE, struct sl_property, regen_s),
};

static const struct wire_slot status_slots[] = {
    [1] = SLOT(AS_TEXT, struct sl_status, name),
    [2] = SLOT(AS_U32, struct sl_status, side),
    [3] = SLOT(AS_U32, struct sl_status, duration_ms),
    [4] = SLOT(AS_U32, struct sl_status, pulse_ms),
    [5] = SLOT(AS_U32, struct sl_status, damage),
    [6] = SLOT(AS_U32, struct sl_status, heal),
    [7] = SLOT(AS_U32, struct sl_status, speed_percent),
    [8] = SLOT(AS_BOOL, struct sl_status, stun),
    [9] = SLOT(AS_BOOL, struct sl_status, stealth),
};

struct welcome_reader {
    struct sl_client *client;
    struct sl_bytes encoded;
    char *text;
    bool failed;
};

/* One of the welcome's lists, as an array of structs or, with no layout, of strings. */
static void *read_rows(struct welcome_reader *welcome, enum welcome_list list,
                       struct wire_layout layout, size_t row_bytes, uint32_t *count)
{
    char *rows = sli_allocate(welcome->client,
                              sli_wire_list(welcome->encoded, list, AS_BYTES, NULL, 0), row_bytes);
    welcome->failed |= !rows;
    struct wire_reader reader = {.rest = welcome->encoded};
    for (struct wire_field field; rows && sli_wire_next(&reader, &field);) {
        if (field.number != list || field.type != WIRE_BYTES)
            continue;
        void *row = rows + (*count)++ * row_bytes;
        if (layout.slots) {
            welcome->failed |= !sli_wire_decode(field.bytes, layout, row, &welcome->text);
        } else {
            *(const char **)row = memcpy(welcome->text, field.bytes.data, field.bytes.size);
            welcome->text += field.bytes.size + 1;
        }
    }
    return rows;
}

static bool read_game(struct sl_client *client, struct sl_bytes encoded, struct game *game)
{
    struct sl_welcome *welcome = &game->welcome;
    game->text = sli_allocate(client, encoded.size, 1);
    struct welcome_reader reader = {client, encoded, game->text, false};
    if (!game->text ||
        !sli_wire_decode(encoded, (struct wire_layout)LAYOUT(welcome_slots), game, &reader.text))
        return false;
    game->skills = read_rows(&reader, LIST_SKILLS, (struct wire_layout)LAYOUT(skill_slots),
                             sizeof *game->skills, &welcome->skill_count);
    game->properties =
        read_rows(&reader, LIST_PROPERTIES, (struct wire_layout)LAYOUT(property_slots),
                  sizeof *game->properties, &welcome->property_count);
    game->statuses = read_rows(&reader, LIST_STATUSES, (struct wire_layout)LAYOUT(status_slots),
                               sizeof *game->statuses, &welcome->status_count);
    game->scene_names = read_rows(&reader, LIST_SCENE_NAMES, (struct wire_layout){0},
                                  sizeof *game->scene_names, &welcome->scene_count);
    return !reader.failed &&
           sli_wire_list(encoded, LIST_TOLERANCES, AS_FIXED_32, welcome->tolerances_m, LEVEL_FAR) >=
               LEVEL_FAR &&
           sli_wire_list(encoded, LIST_TURN_STEPS, AS_U32, game->turn_steps, LEVEL_FAR) >=
               LEVEL_FAR;
}

static bool is_usable(const struct game *game)
{
    for (size_t i = 0; i < LEVEL_FAR; i++)
        if (game->turn_steps[i] > MAX_TURN_STEP)
            return false;
    return game->welcome.tick_hz > 0 && game->welcome.tick_hz <= MAX_TICK_HZ &&
           game->welcome.quantum_m > 0 && game->movement <= MOVEMENT_FULL_IN_SCENE;
}

bool sli_apply_welcome(struct sl_client *client, struct sl_bytes welcome)
{
    if (client->has_welcome)
        return sli_violate(client, "a second welcome");
    struct game game = {0};
    if (!read_game(client, welcome, &game) || !is_usable(&game)) {
        sli_free_game(&game);
        return sli_violate(client, "a welcome that doesn't say how to decode movement");
    }
    for (uint32_t id = 0; id < game.welcome.skill_count; id++)
        game.skills[id].is_own = true;
    client->game = game;
    client->has_welcome = true;
    sli_emit_encoded(client, SL_EVENT_WELCOME, welcome);
    return true;
}

void sli_free_game(struct game *game)
{
    free(game->skills);
    free(game->properties);
    free(game->statuses);
    free((void *)game->scene_names);
    free(game->text);
}

/* A list of skill ids, or of as many numbers, into room for one of each skill. */
static uint32_t read_per_skill(const struct game *game, struct sl_bytes message, uint32_t number,
                               uint32_t *items)
{
    uint32_t count = sli_wire_list(message, number, AS_U32, items, game->welcome.skill_count);
    return count < game->welcome.skill_count ? count : game->welcome.skill_count;
}

void sli_apply_skills(struct sl_client *client, struct sl_bytes own_skills,
                      struct sl_bytes cooldowns)
{
    struct game *game = &client->game;
    uint32_t skill_count = game->welcome.skill_count;
    uint32_t *ids = sli_allocate(client, skill_count, 2 * sizeof *ids);
    if (!ids)
        return;
    for (uint32_t id = 0; id < skill_count; id++) {
        game->skills[id].is_own &= !own_skills.data;
        if (cooldowns.data)
            game->skills[id].ready_tick = 0;
    }
    for (uint32_t i = read_per_skill(game, own_skills, 1, ids); i-- > 0;)
        if (ids[i] < skill_count)
            game->skills[ids[i]].is_own = true;

    uint32_t *ticks_left = ids + skill_count;
    read_per_skill(game, cooldowns, 2, ticks_left);
    for (uint32_t i = read_per_skill(game, cooldowns, 1, ids); i-- > 0;)
        if (ids[i] < skill_count)
            game->skills[ids[i]].ready_tick = client->stats.tick + ticks_left[i];
    free(ids);
    sli_emit_encoded(client, SL_EVENT_SKILLS, (struct sl_bytes){0});
}

const struct sl_welcome *sl_client_welcome(const struct sl_client *client)
{
    return client->has_welcome ? &client->game.welcome : NULL;
}

const struct sl_skill *sl_client_skill(const struct sl_client *client, uint32_t skill_id)
{
    return skill_id < client->game.welcome.skill_count ? &client->game.skills[skill_id] : NULL;
}

const struct sl_property *sl_client_property(const struct sl_client *client, uint32_t property_id)
{
    const struct game *game = &client->game;
    return property_id < game->welcome.property_count ? &game->properties[property_id] : NULL;
}

const struct sl_status *sl_client_status(const struct sl_client *client, uint32_t status_id)
{
    return status_id < client->game.welcome.status_count ? &client->game.statuses[status_id] : NULL;
}

const char *sl_client_scene_name(const struct sl_client *client, uint32_t index)
{
    return index < client->game.welcome.scene_count ? client->game.scene_names[index] : NULL;
}

/* Every kind of row starts with its name. */
static uint32_t id_of_name(const void *rows, size_t row_bytes, uint32_t count, const char *name)
{
    for (uint32_t id = 0; id < count; id++)
        if (strcmp(*(const char *const *)((const char *)rows + id * row_bytes), name) == 0)
            return id;
    return SL_NOT_FOUND;
}

uint32_t sl_client_skill_id(const struct sl_client *client, const char *name)
{
    const struct game *game = &client->game;
    return id_of_name(game->skills, sizeof *game->skills, game->welcome.skill_count, name);
}

uint32_t sl_client_property_id(const struct sl_client *client, const char *name)
{
    const struct game *game = &client->game;
    return id_of_name(game->properties, sizeof *game->properties, game->welcome.property_count,
                      name);
}

uint32_t sl_client_status_id(const struct sl_client *client, const char *name)
{
    const struct game *game = &client->game;
    return id_of_name(game->statuses, sizeof *game->statuses, game->welcome.status_count, name);
}
