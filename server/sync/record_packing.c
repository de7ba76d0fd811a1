#include "record_packing.h"

#include <assert.h>

#include "fields.h"

ALWAYS_INLINE struct body_shares pack_body(const struct record_writer *writer,
                                           const struct record *record, struct bit_packer *packer)
{
    if (record->body.bit_count) {
        pack_copy(packer, writer->bodies.pool.bytes + record->body.offset_bytes,
                  record->body.bit_count);
        return record->body.shares;
    }
    struct bit_packer lent = *packer; /* so that the caller's can stay in registers */
    struct body_shares shares = record_body_pack(&lent, writer->entities, record);
    *packer = lent;
    return shares;
}

ALWAYS_INLINE void pack_enters(const struct record_writer *writer, struct bit_packer *packer)
{
    struct record_list list = writer->lists[SECTION_ENTERS];
    pack_number(packer, list.count, ORDER_COUNT);
    for (uint32_t i = 0; i < list.count; i++) {
        const struct record *record = list.records[i];
        uint32_t kind = writer->entities->summaries[record->slot].kind, level = record->level;
        pack_number(packer, record->id, ORDER_ID);
        pack_number(packer, kind, ORDER_KIND);
        pack_bits(packer, level - 1, LEVEL_BITS);
        pack_body(writer, record, packer);
    }
}

ALWAYS_INLINE void pack_level_changes(const struct record_writer *writer,
                                      enum change_section section, struct bit_packer *packer)
{
    struct record_list list = writer->lists[section];
    pack_number(packer, list.count, ORDER_COUNT);
    for (uint32_t i = 0, next_place = 0; i < list.count; i++) {
        const struct record *record = list.records[i];
        uint32_t place = record->place, stays = record->level != LEVEL_UNSEEN;
        uint32_t level_bits = record->level - stays, has_parts = record->parts != 0;
        uint32_t zero_count = (stays & !has_parts) * EMPTY_BODY_BITS;
        pack_number(packer, place - next_place, ORDER_GAP);
        pack_bits(packer, level_bits << zero_count, LEVEL_BITS + zero_count);
        next_place = place + 1;
        if (has_parts)
            pack_body(writer, record, packer);
    }
}

/* How far the section of state has got. */
struct state_cursor {
    const uint32_t *places; /* of the plain corrections that are left */
    const struct packed_correction *corrections;
    uint32_t next_place;
    size_t movement_bits;
};

ALWAYS_INLINE void pack_corrections_below(uint32_t end_place, struct state_cursor *cursor,
                                          struct bit_packer *packer)
{
    struct bit_packer before = *packer;
    for (uint32_t place; (place = *cursor->places) < end_place; cursor->places++) {
        struct packed_correction correction = *cursor->corrections++;
        pack_number(packer, place - cursor->next_place, ORDER_GAP);
        pack_bits(packer, (uint64_t)correction.bits << 1,
                  correction.bit_count + 1U); /* no details */
        cursor->next_place = place + 1;
    }
    cursor->movement_bits += bits_packed_since(packer, before);
}

/* The plain corrections and the records are each in order of place, and are merged. */
ALWAYS_INLINE void pack_state(struct record_writer *writer, struct bit_packer *packer,
                              struct record_tally *tally)
{
    struct record_list list = writer->lists[SECTION_STATE];
    struct state_cursor cursor = {writer->diff->plain.places, writer->diff->plain_corrections, 0,
                                  0};
    pack_number(packer, list.count + (uint32_t)writer->diff->plain.count, ORDER_COUNT);
    size_t health_bits = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        const struct record *record = list.records[i];
        if (*cursor.places < record->place)
            pack_corrections_below(record->place, &cursor, packer);
        uint32_t gap = record->place - cursor.next_place;
        cursor.next_place = record->place + 1;
        pack_number(packer, gap, ORDER_GAP);
        struct body_shares shares = pack_body(writer, record, packer);
        cursor.movement_bits += (size_t)(shares.motion_bits > 0) *
                                (bits_of_number(gap, ORDER_GAP) + shares.motion_bits + 1);
        health_bits += shares.health_bits;
    }
    pack_corrections_below(NO_PLACE, &cursor, packer);
    tally->movement_bits += cursor.movement_bits;
    tally->health_bits += health_bits;
}

/* A field's length comes first and is not known yet. So it is packed a little way ahead. */
static struct bit_packer open_field(uint8_t **out, size_t most_bytes)
{
    stbds_arrmaybegrow(*out, (size_t)2 * MAX_VARINT_BYTES + most_bytes + BITS_SLACK_BYTES);
    return (struct bit_packer){.at = *out + arrlenu(*out) + (size_t)2 * MAX_VARINT_BYTES};
}

static void close_field(uint8_t **out, enum frame_tag tag, const uint8_t *start, size_t bit_count,
                        size_t most_bytes)
{
    size_t bytes = (bit_count + 7) / 8;
    assert(bytes <= most_bytes);
    append_number_field(out, tag, (uint32_t)bytes);
    memmove(arraddnptr(*out, bytes), start, bytes);
}

static void append_changes(struct record_writer *writer, uint8_t **out)
{
    size_t count_bits = record_writer_count_bits(writer);
    size_t most_bytes = (count_bits + writer->change_bits + 7) / 8;
    struct bit_packer start = open_field(out, most_bytes), packer = start;
    struct record_tally tally = {0};
    pack_enters(writer, &packer);
    pack_level_changes(writer, SECTION_NEARER, &packer);
    pack_state(writer, &packer, &tally);
    pack_level_changes(writer, SECTION_FARTHER, &packer);
    size_t bit_count = bits_packed_since(&packer, start);
    close_field(out, TAG_CHANGES, start.at, bit_count, most_bytes);

    writer->tally.movement_bits += tally.movement_bits;
    writer->tally.health_bits += tally.health_bits;
    writer->tally.presence_bits += bit_count - count_bits - tally.movement_bits - tally.health_bits;
}

static void append_values(struct record_writer *writer, uint8_t **out)
{
    size_t most_bytes = record_writer_values_bytes(writer);
    struct bit_packer start = open_field(out, most_bytes), packer = start;
    struct record_list list = writer->lists[VALUES_LIST];
    pack_number(&packer, list.count, ORDER_COUNT);
    for (uint32_t i = 0, next_place = 0; i < list.count; i++) {
        const struct record *record = list.records[i];
        pack_number(&packer, record->place - next_place, ORDER_GAP);
        next_place = record->place + 1;
        value_cache_send(&writer->values,
                         value_cache_find(&writer->values, writer->entities, record), &packer);
    }
    close_field(out, TAG_VALUES, start.at, bits_packed_since(&packer, start), most_bytes);
    writer->tally.value_bits += writer->value_bits;
}

void record_packing_append(struct record_writer *writer, uint8_t **out)
{
    if (writer->change_bits)
        append_changes(writer, out);
    if (writer->value_bits)
        append_values(writer, out);
}
