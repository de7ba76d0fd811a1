#include "wire.h"

#include <assert.h>
#include <string.h>

static inline struct sl_bytes take_bytes(struct wire_reader *reader, uint64_t size)
{
    if (size > reader->rest.size) {
        reader->failed = true;
        size = 0;
    }
    struct sl_bytes taken = {reader->rest.data, (size_t)size};
    reader->rest = (struct sl_bytes){taken.data + size, reader->rest.size - taken.size};
    return taken;
}

static inline uint64_t take_varint(struct wire_reader *reader)
{
    uint64_t value = 0;
    for (size_t i = 0; i < reader->rest.size && i < 10; i++) {
        value |= (uint64_t)(reader->rest.data[i] & 0x7f) << 7 * i;
        if (reader->rest.data[i] < 0x80) {
            take_bytes(reader, i + 1);
            return value;
        }
    }
    reader->failed = true;
    return 0;
}

static inline uint64_t take_fixed(struct wire_reader *reader, size_t size)
{
    struct sl_bytes bytes = take_bytes(reader, size);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size; i++)
        value |= (uint64_t)bytes.data[i] << 8 * i;
    return value;
}

static inline bool take_value(struct wire_reader *reader, struct wire_field *field)
{
    if (field->type == WIRE_VARINT)
        field->value = take_varint(reader);
    else if (field->type == WIRE_BYTES)
        field->bytes = take_bytes(reader, take_varint(reader));
    else if (field->type == WIRE_FIXED_32 || field->type == WIRE_FIXED_64)
        field->value = take_fixed(reader, field->type == WIRE_FIXED_32 ? 4 : 8);
    else
        reader->failed = true;
    return !reader->failed;
}

static inline bool take_field(struct wire_reader *reader, struct wire_field *field)
{
    if (reader->rest.size == 0)
        return false;
    uint64_t tag = take_varint(reader);
    *field = (struct wire_field){.number = (uint32_t)(tag >> 3), .type = (enum wire_type)(tag & 7)};
    return take_value(reader, field);
}

bool sli_wire_next(struct wire_reader *reader, struct wire_field *field)
{
    return take_field(reader, field);
}

static const enum wire_type type_of_kind[] = {
    [AS_U32] = WIRE_VARINT,        [AS_U64] = WIRE_VARINT,      [AS_BOOL] = WIRE_VARINT,
    [AS_FIXED_32] = WIRE_FIXED_32, [AS_DOUBLE] = WIRE_FIXED_64, [AS_BYTES] = WIRE_BYTES,
    [AS_TEXT] = WIRE_BYTES,        [AS_POINT] = WIRE_BYTES,     [AS_OPTIONAL_32] = WIRE_FIXED_32,
};

static const struct wire_slot point_slots[] = {
    [1] = SLOT(AS_FIXED_32, struct sl_point, x),
    [2] = SLOT(AS_FIXED_32, struct sl_point, y),
};

static inline bool store(const struct wire_field *field, enum wire_kind kind, void *out,
                         char **text)
{
    if (field->type != type_of_kind[kind])
        return false;
    switch (kind) {
    case AS_POINT:
        return sli_wire_decode(field->bytes, (struct wire_layout)LAYOUT(point_slots), out, text);
    case AS_TEXT:
        *(const char **)out = memcpy(*text, field->bytes.data, field->bytes.size);
        *text += field->bytes.size;
        *(*text)++ = '\0';
        break;
    case AS_BYTES:
        *(struct sl_bytes *)out = field->bytes;
        break;
    case AS_OPTIONAL_32:
        *(struct wire_optional *)out = (struct wire_optional){true, (uint32_t)field->value};
        break;
    case AS_BOOL:
        *(bool *)out = field->value != 0;
        break;
    case AS_U64:
    case AS_DOUBLE:
        memcpy(out, &field->value, sizeof field->value);
        break;
    default:
        memcpy(out, &(uint32_t){(uint32_t)field->value}, sizeof(uint32_t));
    }
    return true;
}

bool sli_wire_decode(struct sl_bytes message, struct wire_layout layout, void *out, char **text)
{
    for (size_t i = 0; text && i < layout.count; i++)
        if (layout.slots[i].kind == AS_TEXT)
            *(const char **)((char *)out + layout.slots[i].offset) = "";

    struct wire_reader reader = {.rest = message};
    for (struct wire_field field; take_field(&reader, &field);) {
        const struct wire_slot *slot =
            &layout.slots[field.number < layout.count ? field.number : 0];
        if (slot->kind != AS_NOTHING &&
            !store(&field, slot->kind, (char *)out + slot->offset, text))
            return false;
    }
    return !reader.failed;
}

uint32_t sli_wire_list(struct sl_bytes message, uint32_t number, enum wire_kind kind, void *items,
                       uint32_t capacity)
{
    assert(kind != AS_TEXT && kind != AS_POINT);
    size_t item_bytes = kind == AS_BYTES ? sizeof(struct sl_bytes) : sizeof(uint32_t);
    uint32_t count = 0;
    struct wire_reader reader = {.rest = message};
    for (struct wire_field field; take_field(&reader, &field);) {
        if (field.number != number)
            continue;
        /* Numbers usually come packed into one field, but may also come one to a field. */
        struct wire_reader packed = {.rest = field.bytes};
        bool has_item = field.type == type_of_kind[kind];
        field.type = type_of_kind[kind];
        while (has_item || (kind != AS_BYTES && packed.rest.size && take_value(&packed, &field))) {
            if (count < capacity)
                store(&field, kind, (char *)items + count * item_bytes, NULL);
            count++;
            has_item = false;
        }
    }
    return count;
}
