#include "player_state.h"

#include <stdlib.h>

#include <jansson.h>

/* ---- To columns ---- */

/* NULL for what JSON cannot hold, which the world never saves: NaN, or text that is not UTF-8. */
static json_t *json_of_value(const Sl__Value *value)
{
    switch (value ? value->type_case : SL__VALUE__TYPE__NOT_SET) {
    case SL__VALUE__TYPE_INTEGER:
        return json_integer(value->integer);
    case SL__VALUE__TYPE_NUMBER:
        return json_real(value->number);
    case SL__VALUE__TYPE_FLAG:
        return json_boolean(value->flag);
    case SL__VALUE__TYPE_TEXT:
        return json_stringn(value->text.len ? (const char *)value->text.data : "", value->text.len);
    default:
        return NULL;
    }
}

static json_t *json_of_properties(const Sl__PlayerRecord *player)
{
    json_t *object = json_object();
    for (size_t i = 0; i < player->n_properties; i++)
        json_object_set_new(object, player->properties[i]->name,
                            json_of_value(player->properties[i]->value));
    return object;
}

static json_t *json_of_statuses(const Sl__PlayerRecord *player)
{
    json_t *array = json_array();
    for (size_t i = 0; i < player->n_statuses; i++) {
        const Sl__SavedStatus *status = player->statuses[i];
        json_array_append_new(array, json_pack("{ss sI sI}", "name", status->name, "left_ms",
                                               (json_int_t)status->left_ms, "next_pulse_ms",
                                               (json_int_t)status->next_pulse_ms));
    }
    return array;
}

/* Takes over the JSON. */
static struct sql_value column_of_json(json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT);
    json_decref(json);
    if (!text)
        abort_out_of_memory();
    return sql_text(text);
}

static void point_to_columns(const Sl__Point *point, struct sql_value *x_and_y)
{
    x_and_y[0] = sql_real(point ? point->x : 0);
    x_and_y[1] = sql_real(point ? point->y : 0);
}

void player_state_to_columns(const Sl__PlayerRecord *player, struct sql_value *columns)
{
    columns[STATE_SCENE] = sql_text(player->scene);
    point_to_columns(player->position, &columns[STATE_X]);
    columns[STATE_HEADING] = sql_integer(player->heading);
    columns[STATE_HP] = sql_integer(player->hp);
    columns[STATE_LOOK] = sql_integer(player->look);
    columns[STATE_GUILD] = sql_text(player->guild);
    columns[STATE_PROPERTIES] = column_of_json(json_of_properties(player));
    columns[STATE_STATUSES] = column_of_json(json_of_statuses(player));
    columns[STATE_WAY_BACK_SCENE] = columns[STATE_WAY_BACK_X] = columns[STATE_WAY_BACK_Y] =
        sql_text(NULL);
    if (player->way_back) {
        columns[STATE_WAY_BACK_SCENE] = sql_text(player->way_back->scene);
        point_to_columns(player->way_back->position, &columns[STATE_WAY_BACK_X]);
    }
}

void player_state_free_columns(struct sql_value *columns)
{
    free((char *)columns[STATE_PROPERTIES].text);
    free((char *)columns[STATE_STATUSES].text);
}

/* ---- From columns ---- */

static Sl__Value *value_of_json(const json_t *json)
{
    Sl__Value value = SL__VALUE__INIT;
    if (json_is_integer(json)) {
        value.type_case = SL__VALUE__TYPE_INTEGER;
        value.integer = json_integer_value(json);
    } else if (json_is_real(json)) {
        value.type_case = SL__VALUE__TYPE_NUMBER;
        value.number = json_real_value(json);
    } else if (json_is_boolean(json)) {
        value.type_case = SL__VALUE__TYPE_FLAG;
        value.flag = json_is_true(json);
    } else if (json_is_string(json)) {
        size_t size = json_string_length(json);
        value.type_case = SL__VALUE__TYPE_TEXT;
        value.text = (ProtobufCBinaryData){size, copy_bytes(json_string_value(json), size + 1)};
    } else {
        return NULL;
    }
    return copy_bytes(&value, sizeof value);
}

static bool read_properties(json_t *object, Sl__PlayerRecord *player)
{
    if (!json_is_object(object))
        return false;
    player->properties = allocate_zeroed(json_object_size(object), sizeof(void *));
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        Sl__NamedValue property = SL__NAMED_VALUE__INIT;
        property.value = value_of_json(json_object_iter_value(at));
        if (!property.value)
            return false;
        property.name = copy_text(json_object_iter_key(at));
        player->properties[player->n_properties++] = copy_bytes(&property, sizeof property);
    }
    return true;
}

static bool read_statuses(json_t *array, Sl__PlayerRecord *player)
{
    if (!json_is_array(array))
        return false;
    player->statuses = allocate_zeroed(json_array_size(array), sizeof(void *));
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *name;
        json_int_t left_ms, next_pulse_ms = 0;
        if (json_unpack(json_array_get(array, i), "{ss sI s?I}", "name", &name, "left_ms", &left_ms,
                        "next_pulse_ms", &next_pulse_ms) != 0)
            return false;
        Sl__SavedStatus status = SL__SAVED_STATUS__INIT;
        status.name = copy_text(name);
        status.left_ms = (uint32_t)left_ms;
        status.next_pulse_ms = (uint32_t)next_pulse_ms;
        player->statuses[player->n_statuses++] = copy_bytes(&status, sizeof status);
    }
    return true;
}

static Sl__Point *point_of_columns(const struct sql_value *x_and_y)
{
    Sl__Point point = SL__POINT__INIT;
    point.x = (float)x_and_y[0].real;
    point.y = (float)x_and_y[1].real;
    return copy_bytes(&point, sizeof point);
}

bool player_state_from_columns(const struct sql_value *columns, Sl__PlayerRecord *player)
{
    player->scene = copy_text(columns[STATE_SCENE].text);
    player->position = point_of_columns(&columns[STATE_X]);
    player->heading = (uint32_t)columns[STATE_HEADING].integer;
    player->hp = (uint32_t)columns[STATE_HP].integer;
    player->look = (uint32_t)columns[STATE_LOOK].integer;
    player->guild = copy_text(columns[STATE_GUILD].text);
    if (columns[STATE_WAY_BACK_SCENE].text) {
        Sl__Place place = SL__PLACE__INIT;
        place.scene = copy_text(columns[STATE_WAY_BACK_SCENE].text);
        place.position = point_of_columns(&columns[STATE_WAY_BACK_X]);
        player->way_back = copy_bytes(&place, sizeof place);
    }
    json_t *properties = json_loads(columns[STATE_PROPERTIES].text, JSON_ALLOW_NUL, NULL);
    json_t *statuses = json_loads(columns[STATE_STATUSES].text, 0, NULL);
    bool understood = read_properties(properties, player) && read_statuses(statuses, player);
    json_decref(properties);
    json_decref(statuses);
    return understood;
}
