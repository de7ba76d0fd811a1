#include "setup.h"

#include <common/array.h>
#include <proto/point.h>

#include "facts.h"
#include "runner.h"

Sl__Point wire_point(const struct statement *statement, size_t index)
{
    return point_of_vec2(statement_point(statement, index));
}

bool set_up_view(struct stage *stage, const struct statement *statement)
{
    struct view *view = &stage->view;
    view->radius_count = arrlenu(statement->values) - 1;
    for (size_t i = 0; i < view->radius_count; i++)
        view->radii_m[i] = (float)statement->values[i].number;
    view->margin_m = (float)statement->values[view->radius_count].number;
    return true;
}

/* Empty leaves an entity on its own scene, and puts a new one on the first. */
static char *scene_of(const struct statement *statement)
{
    const struct value *scene = statement_value(statement, "scene");
    return scene ? (char *)scene->text : "";
}

static void order_settings(struct stage *stage, const char *name, Sl__Settings settings,
                           struct view view)
{
    Sl__Settings__View wire_view = SL__SETTINGS__VIEW__INIT;
    wire_view.radii_m = view.radii_m;
    wire_view.n_radii_m = view.radius_count;
    wire_view.margin_m = view.margin_m;
    settings.view = view.radius_count ? &wire_view : NULL;
    Sl__Order order = SL__ORDER__INIT;
    order.body_case = SL__ORDER__BODY_SET;
    order.set = &settings;
    stage_order(stage, name, &order);
}

/* With the properties that the statement gives. */
static void order_all_settings(struct stage *stage, const struct statement *statement,
                               Sl__Settings settings, struct view view)
{
    struct property_setting {
        Sl__NamedValue named;
        Sl__Value value;
    } *rows = allocate_zeroed(arrlenu(statement->pairs), sizeof *rows);
    for (size_t i = 0; i < arrlenu(statement->pairs); i++) {
        const struct pair *pair = &statement->pairs[i];
        if (!pair->is_property)
            continue;
        rows[i] = (struct property_setting){SL__NAMED_VALUE__INIT, wire_value(&pair->value)};
        rows[i].named.name = (char *)pair->name;
        rows[i].named.value = &rows[i].value;
        arrput(settings.properties, &rows[i].named);
    }
    settings.n_properties = arrlenu(settings.properties);
    order_settings(stage, statement->values[0].text, settings, view);
    arrfree(settings.properties);
    free(rows);
}

bool act_teleport(struct stage *stage, const struct statement *statement)
{
    Sl__Point position = wire_point(statement, 1);
    Sl__Place place = SL__PLACE__INIT;
    place.scene = scene_of(statement);
    place.position = &position;
    Sl__Order order = SL__ORDER__INIT;
    order.body_case = SL__ORDER__BODY_TELEPORT;
    order.teleport = &place;
    stage_order(stage, statement->values[0].text, &order);
    return true;
}

/* The statement's keys. One that has no row of a table behind it gets the stage's own defaults,
 * whatever the game's are. */
static Sl__Settings first_settings(const struct statement *statement, bool has_row)
{
    Sl__Settings settings = SL__SETTINGS__INIT;
    const struct value *hp = statement_value(statement, "hp");
    settings.has_facing_case = SL__SETTINGS__HAS_FACING_FACING_DEG;
    if (hp || !has_row) {
        settings.has_hp_case = SL__SETTINGS__HAS_HP_HP;
        settings.has_max_hp_case = SL__SETTINGS__HAS_MAX_HP_MAX_HP;
        settings.hp = settings.max_hp = hp ? (uint32_t)hp->number : DEFAULT_HP;
    }
    if (!has_row) {
        settings.has_defence_case = SL__SETTINGS__HAS_DEFENCE_DEFENCE;
        settings.has_speed_case = SL__SETTINGS__HAS_SPEED_SPEED_M_S;
        settings.speed_m_s = DEFAULT_SPEED_M_S;
    }
    fill_message(&settings.base, statement);
    if (!hp)
        settings.hp = settings.max_hp;
    return settings;
}

/* ---- Monsters and NPCs ---- */

static bool spawn(struct stage *stage, const struct statement *statement, Sl__EntityKind kind)
{
    const char *name = statement->values[0].text;
    Sl__Point position = wire_point(statement, 1);
    Sl__Place place = SL__PLACE__INIT;
    place.scene = scene_of(statement);
    place.position = &position;
    Sl__Spawn body = SL__SPAWN__INIT;
    body.kind = kind;
    body.place = &place;
    fill_message(&body.base, statement);
    Sl__Order order = SL__ORDER__INIT;
    order.body_case = SL__ORDER__BODY_SPAWN;
    order.spawn = &body;
    stage_order(stage, name, &order);
    bool has_type = statement_value(statement, "type");
    order_all_settings(stage, statement, first_settings(statement, has_type), (struct view){0});
    arrput(stage->newcomers, name);
    return true;
}

bool set_up_monster(struct stage *stage, const struct statement *statement)
{
    return spawn(stage, statement, SL__ENTITY_KIND__KIND_MONSTER);
}

bool set_up_npc(struct stage *stage, const struct statement *statement)
{
    return spawn(stage, statement, SL__ENTITY_KIND__KIND_NPC);
}

bool act_remove(struct stage *stage, const struct statement *statement)
{
    Sl__Order order = SL__ORDER__INIT;
    order.body_case = SL__ORDER__BODY_REMOVE;
    order.remove = &(Sl__Empty)SL__EMPTY__INIT;
    stage_order(stage, statement->values[0].text, &order);
    return true;
}

/* ---- Players ---- */

static bool disconnect(struct stage *stage, struct client *client)
{
    stage_note_waiting(stage);
    return client_socket(client) < 0 || lock_step_remove(stage->driver, client, &stage->failure);
}

/* An earlier connection closes only afterwards, so that the server sees a second login. */
static bool log_in(struct player *player)
{
    struct stage *stage = player->stage;
    struct mirror_listener listener = inbox_listener(&player->inbox);
    struct client *earlier = player->client;
    struct client *client =
        client_connect(&stage->server.game, stage->buffers, &listener, &stage->failure);
    if (!client)
        return false;
    player->client = client;
    player->is_stalled = player->drop_is_expected = false;
    arrput(stage->newcomers, player->name);
    client_log_in(client, player->name, "");
    lock_step_add(stage->driver, client);
    bool joined = lock_step_await(stage->driver, client, &stage->failure) &&
                  (!earlier || disconnect(stage, earlier));
    client_destroy(earlier);
    return joined;
}

/* Which copy of a scene a player arrives in depends on its party, so that comes first. */
static void join_party_if_instanced(struct stage *stage, const struct statement *statement,
                                    Sl__Settings *settings)
{
    const struct value *scene = statement_value(statement, "scene");
    const json_t *row = stage->scenario->lists[LIST_SCENES][scene ? (size_t)scene->number : 0].row;
    if (!json_is_true(json_object_get(row, "instanced")) &&
        strcmp(fact_text(row, "instanced"), "yes") != 0)
        return;
    Sl__Settings party = SL__SETTINGS__INIT;
    party.has_party_case = settings->has_party_case;
    party.party = settings->party;
    order_settings(stage, statement->values[0].text, party, (struct view){0});
    settings->has_party_case = SL__SETTINGS__HAS_PARTY__NOT_SET;
}

bool set_up_player(struct stage *stage, const struct statement *statement)
{
    const char *name = statement->values[0].text;
    if (stage_player(stage, name))
        return failed(&stage->failure, "%s is already a player", name);
    struct player *player = allocate_zeroed(1, sizeof *player);
    *player = (struct player){.stage = stage,
                              .name = name,
                              .introduction = statement,
                              .view = stage->view,
                              .inbox.owner = name};
    arrput(stage->players, player);
    if (!log_in(player))
        return false;
    Sl__Settings settings = first_settings(statement, stage->scenario->uses_world);
    join_party_if_instanced(stage, statement, &settings);
    act_teleport(stage, statement);
    order_all_settings(stage, statement, settings, player->view);
    return true;
}

/* Gives back what the `player` line set and the server doesn't store. */
bool act_join(struct stage *stage, const struct statement *statement)
{
    struct player *player = stage_subject(stage, statement);
    if (!player || !runner_check_drops(stage) || !log_in(player))
        return false;
    Sl__Settings settings = first_settings(player->introduction, stage->scenario->uses_world);
    settings.has_hp_case = SL__SETTINGS__HAS_HP__NOT_SET;
    settings.has_facing_case = SL__SETTINGS__HAS_FACING__NOT_SET;
    settings.has_look_case = SL__SETTINGS__HAS_LOOK__NOT_SET;
    settings.has_guild_case = SL__SETTINGS__HAS_GUILD__NOT_SET;
    settings.has_party_case = SL__SETTINGS__HAS_PARTY__NOT_SET;
    order_settings(stage, player->name, settings, player->view);
    return true;
}

bool player_can_act(struct player *player)
{
    return client_state(player->client) == CLIENT_OPEN ||
           failed(&player->stage->failure, "%s is not connected: %s", player->name,
                  client_end_cause(player->client));
}

bool act_quit(struct stage *stage, const struct statement *statement)
{
    struct player *player = stage_subject(stage, statement);
    return player && player_can_act(player) && disconnect(stage, player->client);
}

static bool stall(struct stage *stage, const struct statement *statement, bool stalled)
{
    struct player *player = stage_subject(stage, statement);
    if (!player || !player_can_act(player))
        return false;
    lock_step_stall(stage->driver, player->client, stalled);
    player->is_stalled = stalled;
    stage_note_waiting(stage);
    return true;
}

bool act_stall(struct stage *stage, const struct statement *statement)
{
    return stall(stage, statement, true);
}

bool act_resume(struct stage *stage, const struct statement *statement)
{
    return stall(stage, statement, false);
}

/* ---- Anyone ---- */

/* Its own, or else that of the scene where it stands or is about to. */
static float margin_of(const struct player *player)
{
    if (player->view.radius_count > 0)
        return player->view.margin_m;
    const struct stage *stage = player->stage;
    const json_t *entity = entities_find(stage->truth.entities, player->name, NULL);
    const char *name = entity ? fact_text(entity, "scene") : scene_of(player->introduction);
    const struct definition *scene =
        scenario_find(stage->scenario, LIST_SCENES, *name ? name : FIRST_SCENE_NAME);
    return (float)fact_number(scene->row, "margin");
}

bool act_set(struct stage *stage, const struct statement *statement)
{
    const char *name = statement->values[0].text;
    const struct value *radius = statement_value(statement, "view");
    struct view view = {0};
    if (radius) {
        struct player *player = stage_player(stage, name);
        if (!player)
            return failed(&stage->failure, "only a player has a view, and %s is none", name);
        player->view = view = (struct view){{(float)radius->number}, 1, margin_of(player)};
    }
    Sl__Settings settings = SL__SETTINGS__INIT;
    fill_message(&settings.base, statement);
    order_all_settings(stage, statement, settings, view);
    return true;
}
