#include "values.h"

#include <string.h>

#include <proto/text.h>
#include <world/view.h>

static const float max_distance_m = 1e6F;

bool is_distance(float metres)
{
    return metres >= 0 && metres <= max_distance_m;
}

bool read_point(const Sl__Point *message, struct vec2 *point)
{
    if (!message || !isfinite(message->x) || !isfinite(message->y))
        return false;
    *point = (struct vec2){message->x, message->y};
    float farthest_m = fmaxf(fabsf(point->x), fabsf(point->y));
    if (farthest_m > max_distance_m)
        *point = vec2_scale(*point, max_distance_m / farthest_m);
    return true;
}

static bool read_number(const Sl__Value *message, double *number)
{
    bool is_integer = message->type_case == SL__VALUE__TYPE_INTEGER;
    *number = is_integer ? (double)message->integer : message->number;
    if (is_integer)
        return message->integer >= -MAX_PROPERTY_INTEGER &&
               message->integer <= MAX_PROPERTY_INTEGER;
    return message->type_case == SL__VALUE__TYPE_NUMBER && isfinite(message->number);
}

static bool read_text(const Sl__Value *message, struct value_text *room)
{
    if (message->type_case != SL__VALUE__TYPE_TEXT || message->text.len > MAX_PROPERTY_TEXT_BYTES ||
        !text_is_utf8(bytes_of_field(message->text)))
        return false;
    if (message->text.len > 0)
        memcpy(room->text, message->text.data, message->text.len);
    room->text[message->text.len] = '\0';
    return true;
}

bool read_value(const Sl__Value *message, enum property_type type, union property_value *value,
                struct value_text *room)
{
    double number;
    if (!message)
        return false;
    switch (type) {
    case PROPERTY_INT:
        if (!read_number(message, &number) || number != trunc(number) ||
            fabs(number) > (double)MAX_PROPERTY_INTEGER)
            return false;
        value->integer = (int64_t)number;
        return true;
    case PROPERTY_FLOAT:
        return read_number(message, &value->number);
    case PROPERTY_BOOL:
        value->integer = message->flag != 0;
        return message->type_case == SL__VALUE__TYPE_FLAG;
    case PROPERTY_TEXT:
        value->text = room->text;
        return read_text(message, room);
    }
    return false;
}

Sl__Value world_wire_value(enum property_type type, union property_value value)
{
    Sl__Value message = SL__VALUE__INIT;
    switch (type) {
    case PROPERTY_INT:
        message.type_case = SL__VALUE__TYPE_INTEGER;
        message.integer = value.integer;
        break;
    case PROPERTY_FLOAT:
        message.type_case = SL__VALUE__TYPE_NUMBER;
        message.number = value.number;
        break;
    case PROPERTY_BOOL:
        message.type_case = SL__VALUE__TYPE_FLAG;
        message.flag = value.integer != 0;
        break;
    case PROPERTY_TEXT:
        message.type_case = SL__VALUE__TYPE_TEXT;
        message.text = field_of_text(value.text);
        break;
    }
    return message;
}
