#include "records.h"

#include <assert.h>

#include <common/array.h>

#include "urgency.h"

enum {
    NO_MOTION_BITS = 2,
    USUAL_CORRECTION_BITS = 18, /* with its gap */
    USUAL_GAP_BITS = 9,
};

/* What one record is made of. Absent parts are NULL. */
struct contents {
    const struct snippet *motion, *appearance, *health;
};

static inline struct contents contents_of(const struct drafting *job, const struct due *due)
{
    struct subjects *subjects = job->subjects;
    uint32_t slot = roster_slot(job->roster, due->place);
    uint32_t track = track_of_level(job->roster->pairs[due->place].level);
    struct contents contents = {0};
    if (due->parts & PART_WHOLE_MOTION)
        contents.motion = subjects_whole_motion(subjects, slot, track);
    if (due->parts & PART_RELATIVE_MOTION)
        contents.motion = &subjects->all[slot].tracks[track].relative;
    if (due->parts & PART_APPEARANCE)
        contents.appearance = subjects_appearance(subjects, slot);
    if (due->parts & PART_HEALTH)
        contents.health = subjects_health(subjects, slot);
    return contents;
}

static uint32_t kind_of(const struct drafting *job, const struct due *due)
{
    return job->subjects->all[roster_slot(job->roster, due->place)].kind;
}

/* All but the gap, which depends on what else is chosen. */
static uint32_t measure_record(const struct drafting *job, const struct due *due)
{
    const struct pair *pair = &job->roster->pairs[due->place];
    uint32_t bits = due->section == SECTION_STATE ? 0 : LEVEL_BITS;
    if (pair->level == LEVEL_UNSEEN)
        return bits;
    if (due->section == SECTION_ENTERS)
        bits += bits_of_number(pair->id, ORDER_ID) + bits_of_number(kind_of(job, due), ORDER_KIND);
    struct contents contents = contents_of(job, due);
    bits += contents.motion ? contents.motion->bit_count : NO_MOTION_BITS;
    bits += contents.appearance || contents.health ? 3 : 1;
    bits += contents.appearance ? contents.appearance->bit_count : 0;
    return bits + (contents.health ? contents.health->bit_count : 0);
}

static uint32_t longest_gap_bits(const struct drafting *job)
{
    return bits_of_number(job->roster->told_count, ORDER_GAP);
}

static size_t most_count_bits(const struct drafting *job)
{
    return (size_t)SECTION_COUNT *
           bits_of_number((uint32_t)arrlenu(job->review->dues), ORDER_COUNT);
}

static inline void write_optional(const struct drafting *job, const struct snippet *snippet)
{
    bits_write(&job->draft->writer, snippet != NULL, 1);
    if (snippet)
        subjects_copy(job->subjects, snippet, &job->draft->writer);
}

static void write_body(const struct drafting *job, struct contents contents)
{
    struct bit_writer *writer = &job->draft->writer;
    if (contents.motion)
        subjects_copy(job->subjects, contents.motion, writer);
    else
        motion_write_unchanged(writer);
    if (!contents.appearance && !contents.health) {
        bits_write(writer, 0, 1);
        return;
    }
    bits_write(writer, 1, 1);
    write_optional(job, contents.appearance);
    write_optional(job, contents.health);
}

static void write_record(const struct drafting *job, const struct due *due, uint32_t gap)
{
    struct draft *draft = job->draft;
    const struct pair *pair = &job->roster->pairs[due->place];
    if (due->section == SECTION_ENTERS) {
        bits_write_number(&draft->writer, pair->id, ORDER_ID);
        bits_write_number(&draft->writer, kind_of(job, due), ORDER_KIND);
    } else {
        bits_write_number(&draft->writer, gap, ORDER_GAP);
    }
    if (due->section != SECTION_STATE)
        bits_write(&draft->writer, pair->level == LEVEL_UNSEEN ? 0 : pair->level - 1u, LEVEL_BITS);
    if (pair->level == LEVEL_UNSEEN)
        return;

    struct contents contents = contents_of(job, due);
    write_body(job, contents);
    if (due->section == SECTION_STATE && contents.motion)
        draft->movement_bits += bits_of_number(gap, ORDER_GAP) + contents.motion->bit_count + 1;
    if (due->section == SECTION_STATE && contents.health)
        draft->health_bits += contents.health->bit_count;
}

static void write_section(const struct drafting *job, enum change_section section, uint32_t count,
                          size_t room_bits)
{
    struct draft *draft = job->draft;
    bits_write_number(&draft->writer, count, ORDER_COUNT);
    size_t start = bits_written(&draft->writer);
    uint32_t next_place = 0;
    for (size_t i = 0; count > 0 && bits_written(&draft->writer) <= room_bits; i++) {
        const struct due *due = &job->review->dues[draft->chosen[i]];
        if (due->section != section)
            continue;
        write_record(job, due, due->place - next_place);
        next_place = due->place + 1;
        count--;
    }
    draft->record_bits += bits_written(&draft->writer) - start;
}

/* Gives up, and returns false, once it has passed the room. */
static bool write_chosen(const struct drafting *job, size_t room_bytes)
{
    struct draft *draft = job->draft;
    const struct due *dues = job->review->dues;
    bits_clear(&draft->writer);
    draft->record_bits = draft->movement_bits = draft->health_bits = 0;

    size_t due_count = arrlenu(dues), total = 0;
    arrsetlen(draft->chosen, due_count);
    for (uint32_t i = 0; i < due_count; i++) {
        draft->chosen[total] = i;
        total += dues[i].chosen;
    }
    uint32_t counts[SECTION_COUNT] = {0};
    for (size_t i = 0; i < total; i++)
        counts[dues[draft->chosen[i]].section]++;

    for (enum change_section section = 0; total && section < SECTION_COUNT; section++)
        write_section(job, section, counts[section], room_bytes * 8);
    bits_finish(&draft->writer);
    return arrlenu(draft->writer.bytes) <= room_bytes;
}

static void choose_every(const struct drafting *job, bool chosen)
{
    struct due *dues = job->review->dues;
    for (size_t i = 0, count = arrlenu(dues); i < count; i++)
        dues[i].chosen = chosen;
}

void records_write_none(const struct drafting *job)
{
    choose_every(job, false);
    write_chosen(job, 0);
}

bool records_write_all(const struct drafting *job, size_t room_bytes)
{
    if (job->review->least_bits > room_bytes * 8)
        return false;
    choose_every(job, true);
    return write_chosen(job, room_bytes);
}

/* ---- When they don't all fit ---- */

size_t records_line_up(const struct drafting *job)
{
    const struct due *dues = job->review->dues;
    line_up(job->roster, dues, job->subjects->rules->tick_hz, &job->draft->line);
    size_t bits = 0;
    for (size_t i = 0; i < arrlenu(dues) && i < HEAD_OF_LINE; i++)
        bits += measure_record(job, &dues[job->draft->line[i]]) + longest_gap_bits(job);
    return bits ? (most_count_bits(job) + bits + 7) / 8 : 0;
}

struct room {
    size_t left_bits;
    uint32_t gap_bits; /* to allow for each record */
};

static bool choose_if_it_fits(const struct drafting *job, struct due *due, struct room *room)
{
    size_t bits = due->chosen ? 0 : measure_record(job, due) + room->gap_bits;
    if (bits > room->left_bits)
        return false;
    room->left_bits -= bits;
    return due->chosen = true;
}

static void choose_from_line(const struct drafting *job, size_t count, struct room *room)
{
    for (size_t i = 0; i < count && i < arrlenu(job->review->dues); i++)
        if (!choose_if_it_fits(job, &job->review->dues[job->draft->line[i]], room))
            return;
}

/* A correction that waits must go whole, at several times the size, so a client that once fell
 * behind could stay there for good. While keeping up is cheap, it gets up to half of the room. */
static void choose_to_keep_up(const struct drafting *job, struct room *room)
{
    size_t half_bits = room->left_bits / 2;
    if (job->review->correction_count * USUAL_CORRECTION_BITS > half_bits)
        return;
    struct room half = {half_bits, room->gap_bits};
    for (size_t i = 0; i < arrlenu(job->review->dues); i++)
        if (job->review->dues[i].parts == PART_RELATIVE_MOTION)
            choose_if_it_fits(job, &job->review->dues[i], &half);
    room->left_bits -= half_bits - half.left_bits;
}

static bool write_with_gaps_of(const struct drafting *job, size_t room_bytes, uint32_t gap_bits)
{
    size_t count_bits = most_count_bits(job);
    struct room room = {room_bytes * 8 > count_bits ? room_bytes * 8 - count_bits : 0, gap_bits};
    choose_every(job, false);
    choose_from_line(job, HEAD_OF_LINE, &room);
    choose_to_keep_up(job, &room);
    choose_from_line(job, SIZE_MAX, &room);
    return write_chosen(job, room_bytes);
}

void records_write_urgent(const struct drafting *job, size_t room_bytes)
{
    uint32_t longest_bits = longest_gap_bits(job);
    bool fits =
        longest_bits > USUAL_GAP_BITS && write_with_gaps_of(job, room_bytes, USUAL_GAP_BITS);
    fits = fits || write_with_gaps_of(job, room_bytes, longest_bits);
    assert(fits);
}

void draft_free(struct draft *draft)
{
    arrfree(draft->writer.bytes);
    arrfree(draft->line);
    arrfree(draft->chosen);
}
