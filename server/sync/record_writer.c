#include "record_writer.h"

#include <assert.h>

#include "priority.h"

enum {
    VALUES_HEAD_BYTES = 1 + 4,  /* the field's tag and length */
    FIRST_RECORDS = 2,          /* the client's own entity, and the most urgent other */
    USUAL_CORRECTION_BITS = 18, /* with its gap */
    USUAL_GAP_BITS = 9,
    MAX_RECORD_BITS = 2 * MAX_NUMBER_BITS + LEVEL_BITS + MAX_BODY_BYTES * 8,
};

void record_writer_init(struct record_writer *writer, const struct entities *entities,
                        struct client_diff *diff)
{
    writer->entities = entities;
    writer->diff = diff;
    value_cache_init(&writer->values, entities->content);
}

void record_writer_free(struct record_writer *writer)
{
    for (size_t i = 0; i < COUNT_OF(writer->lists); i++)
        arrfree(writer->lists[i].records);
    arrfree(writer->by_priority);
    body_cache_free(&writer->bodies);
    value_cache_free(&writer->values);
}

void record_writer_begin_tick(struct record_writer *writer)
{
    body_cache_clear(&writer->bodies);
    value_cache_clear(&writer->values);
}

static void empty_lists(struct record_writer *writer)
{
    for (size_t i = 0; i < COUNT_OF(writer->lists); i++)
        writer->lists[i].count = writer->lists[i].next_place = 0;
    writer->change_bits = writer->value_bits = 0;
}

void record_writer_begin_client(struct record_writer *writer, const struct replica_set *set)
{
    size_t count = writer->diff->record_count + writer->diff->plain.count;
    writer->told_count = set->told_count;
    for (size_t i = 0; i < COUNT_OF(writer->lists); i++)
        ARRAY_RESERVE(writer->lists[i].records, count);
    empty_lists(writer);
    body_cache_begin_client(&writer->bodies, count);
    value_cache_trim(&writer->values);
}

/* ---- Measuring ---- */

static uint32_t kind_of(const struct record_writer *writer, const struct record *record)
{
    return writer->entities->summaries[record->slot].kind;
}

/* What a record adds to Frame.changes, but for its gap, which depends on what else is chosen. */
ALWAYS_INLINE uint32_t measure_change(struct record_writer *writer, struct record *record)
{
    if (record->level != LEVEL_UNSEEN && record->body.bit_count == 0)
        record->body = body_cache_find(&writer->bodies, writer->entities, record);
    uint32_t bits = record->body.bit_count + (record->section == SECTION_STATE ? 0U : LEVEL_BITS);
    if (record->section == SECTION_ENTERS)
        bits += bits_of_number(record->id, ORDER_ID) +
                bits_of_number(kind_of(writer, record), ORDER_KIND);
    return bits;
}

static uint32_t measure_values(struct record_writer *writer, const struct record *record)
{
    return value_cache_find(&writer->values, writer->entities, record).bit_count;
}

/* Returns the size of its gap. */
ALWAYS_INLINE uint32_t add_to_list(struct record_list *list, struct record *record)
{
    uint32_t gap = record->place - list->next_place;
    list->records[list->count++] = record;
    list->next_place = record->place + 1;
    return bits_of_number(gap, ORDER_GAP);
}

/* Records are added in the diff's order. */
ALWAYS_INLINE void add_chosen(struct record_writer *writer, struct record *record, bool measures)
{
    bool enters = record->section == SECTION_ENTERS;
    if (enters)
        record->place = writer->told_count + writer->lists[SECTION_ENTERS].count;
    if (record->section != SECTION_NONE) {
        uint32_t gap_bits = add_to_list(&writer->lists[record->section], record);
        writer->change_bits +=
            measures ? measure_change(writer, record) + (enters ? 0 : gap_bits) : MAX_RECORD_BITS;
    }
    if (record_has_values(record))
        writer->value_bits +=
            add_to_list(&writer->lists[VALUES_LIST], record) + measure_values(writer, record);
}

size_t record_writer_count_bits(const struct record_writer *writer)
{
    size_t bits = 0;
    for (size_t section = 0; section < SECTION_COUNT; section++) {
        size_t plain_count = section == SECTION_STATE ? writer->diff->plain.count : 0;
        bits += bits_of_number(writer->lists[section].count + (uint32_t)plain_count, ORDER_COUNT);
    }
    return bits;
}

static size_t changes_bytes(const struct record_writer *writer)
{
    return writer->change_bits ? (record_writer_count_bits(writer) + writer->change_bits + 7) / 8
                               : 0;
}

size_t record_writer_values_bytes(const struct record_writer *writer)
{
    size_t bits =
        writer->value_bits + bits_of_number(writer->lists[VALUES_LIST].count, ORDER_COUNT);
    return writer->value_bits ? (bits + 7) / 8 : 0;
}

static size_t chosen_bytes(const struct record_writer *writer)
{
    return changes_bytes(writer) +
           (writer->value_bits ? VALUES_HEAD_BYTES + record_writer_values_bytes(writer) : 0);
}

bool record_writer_choose_unmeasured(struct record_writer *writer, size_t room_bytes)
{
    if (writer->diff->record_count * MAX_RECORD_BITS > room_bytes * 8)
        return false;
    struct record *record = writer->diff->records, *end = record + writer->diff->record_count;
    for (; record < end; record++) {
        record->chosen = true;
        add_chosen(writer, record, false);
    }
    const struct client_diff *diff = writer->diff;
    writer->change_bits +=
        diff->plain_bits + diff->plain.count * (bits_of_number(writer->told_count, ORDER_GAP) + 1);
    if (chosen_bytes(writer) <= room_bytes)
        return true;
    record_writer_choose_none(writer);
    return false;
}

/* A player who respawns is told of hundreds that none of its neighbours has just needed. */
ALWAYS_INLINE void prefetch_enter(const struct entities *entities, const struct record *record)
{
    if (record->section != SECTION_ENTERS)
        return;
    const struct replicated_entity *entity = entities_at(entities, record->slot);
    __builtin_prefetch(&entity->tracks[track_of_level(record->level)]);
    if (record->parts & DETAIL_PARTS)
        __builtin_prefetch(entity);
}

size_t record_writer_choose_all(struct record_writer *writer, size_t room_bytes)
{
    struct record *record = writer->diff->records, *end = record + writer->diff->record_count;
    for (; record < end; record++) {
        if (end - record > PREFETCHES_AT_ONCE / 2)
            prefetch_enter(writer->entities, record + PREFETCHES_AT_ONCE / 2);
        record->chosen = true;
        add_chosen(writer, record, true);
        if (writer->change_bits + writer->value_bits > room_bytes * 8)
            return SIZE_MAX;
    }
    size_t bytes = chosen_bytes(writer);
    return bytes <= room_bytes ? bytes : SIZE_MAX;
}

void record_writer_choose_none(struct record_writer *writer)
{
    struct record *record = writer->diff->records, *end = record + writer->diff->record_count;
    for (; record < end; record++)
        record->chosen = false;
    empty_lists(writer);
}

/* ---- When they don't all fit ---- */

struct room {
    size_t left_bits;
    uint32_t gap_bits; /* to allow for each record */
};

static uint32_t longest_gap_bits(const struct record_writer *writer)
{
    size_t places = writer->told_count;
    places += writer->entities->declared_groups ? writer->diff->record_count : 0;
    return bits_of_number((uint32_t)places, ORDER_GAP);
}

/* The most that the counts take, and the field for values with its padding. */
static size_t overhead_bits(const struct record_writer *writer)
{
    size_t count_bits = bits_of_number((uint32_t)writer->diff->record_count, ORDER_COUNT);
    size_t value_bits = count_bits + (size_t)(VALUES_HEAD_BYTES + 1) * 8;
    return SECTION_COUNT * count_bits + (writer->entities->declared_groups ? value_bits : 0);
}

ALWAYS_INLINE size_t estimate_bits(struct record_writer *writer, struct record *record,
                                   uint32_t gap_bits)
{
    size_t bits = record->section == SECTION_NONE ? 0 : gap_bits + measure_change(writer, record);
    return bits + (record_has_values(record) ? gap_bits + measure_values(writer, record) : 0);
}

static struct record *nth_most_urgent(const struct record_writer *writer, size_t n)
{
    return &writer->diff->records[writer->by_priority[n]];
}

size_t record_writer_prioritise(struct record_writer *writer)
{
    const struct entities *entities = writer->entities;
    priority_sort(writer->diff, entities->tick, entities->config->tick_hz, &writer->by_priority);
    size_t bits = 0;
    for (size_t n = 0; n < smaller(writer->diff->record_count, FIRST_RECORDS); n++)
        bits += estimate_bits(writer, nth_most_urgent(writer, n), longest_gap_bits(writer));
    return bits ? (overhead_bits(writer) + bits + 7) / 8 : 0;
}

ALWAYS_INLINE bool choose_if_it_fits(struct record_writer *writer, struct record *record,
                                     struct room *room)
{
    size_t bits = record->chosen ? 0 : estimate_bits(writer, record, room->gap_bits);
    if (bits > room->left_bits)
        return false;
    room->left_bits -= bits;
    record->chosen = true;
    return true;
}

static void choose_by_priority(struct record_writer *writer, size_t count, struct room *room)
{
    count = smaller(count, writer->diff->record_count);
    for (size_t n = 0; n < count; n++)
        if (!choose_if_it_fits(writer, nth_most_urgent(writer, n), room))
            return;
}

/* A correction that waits grows to several times its size, so a client that once fell behind could
 * stay there for good. While keeping up is cheap, it gets up to half of the room. */
static void choose_to_keep_up(struct record_writer *writer, struct room *room)
{
    const struct client_diff *diff = writer->diff;
    size_t half_bits = room->left_bits / 2;
    if (diff->correction_count * USUAL_CORRECTION_BITS > half_bits)
        return;
    struct room half = {half_bits, room->gap_bits};
    for (size_t i = 0; i < diff->record_count; i++)
        if (diff->records[i].parts == PART_CORRECTION)
            choose_if_it_fits(writer, &diff->records[i], &half);
    room->left_bits -= half_bits - half.left_bits;
}

/* False if the gaps came out so much longer that the records don't fit. */
static bool choose_with_gaps_of(struct record_writer *writer, size_t room_bytes, uint32_t gap_bits)
{
    struct room room = {room_bytes * 8 - smaller(room_bytes * 8, overhead_bits(writer)), gap_bits};
    record_writer_choose_none(writer);
    choose_by_priority(writer, FIRST_RECORDS, &room);
    choose_to_keep_up(writer, &room);
    choose_by_priority(writer, SIZE_MAX, &room);

    struct record *record = writer->diff->records, *end = record + writer->diff->record_count;
    for (; record < end; record++)
        if (record->chosen)
            add_chosen(writer, record, true);
    return chosen_bytes(writer) <= room_bytes;
}

void record_writer_choose_urgent(struct record_writer *writer, size_t room_bytes)
{
    uint32_t longest_bits = longest_gap_bits(writer);
    bool fits =
        longest_bits > USUAL_GAP_BITS && choose_with_gaps_of(writer, room_bytes, USUAL_GAP_BITS);
    fits = fits || choose_with_gaps_of(writer, room_bytes, longest_bits);
    assert(fits);
}
