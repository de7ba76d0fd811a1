#include "records.h"

#include <assert.h>

#include <common/array.h>

#include "urgency.h"

enum {
    NO_MOTION_BITS = 2,
    SHORTEST_GAP_BITS = ORDER_GAP + 1,
    USUAL_GAP_BITS = 9,
};

/* What one record is made of. Absent parts are NULL. */
struct contents {
    const struct snippet *motion, *appearance, *health;
};

static struct contents contents_of(const struct drafting *job, const struct due *due)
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
    return world_entity(job->subjects->world, roster_slot(job->roster, due->place))->kind;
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

void records_measure(const struct drafting *job)
{
    size_t total_bits = 0, largest_bits = 0;
    for (size_t i = 0; i < arrlenu(job->review->dues); i++) {
        struct due *due = &job->review->dues[i];
        due->body_bits = (uint16_t)measure_record(job, due);
        total_bits += due->body_bits + (due->section == SECTION_ENTERS ? 0u : SHORTEST_GAP_BITS);
        largest_bits = due->body_bits > largest_bits ? due->body_bits : largest_bits;
    }
    job->draft->least_bits = total_bits;
    job->draft->largest_record_bytes =
        total_bits ? (most_count_bits(job) + longest_gap_bits(job) + largest_bits + 7) / 8 : 0;
}

static void write_optional(const struct drafting *job, const struct snippet *snippet)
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
    bool has_details = contents.appearance || contents.health;
    bits_write(writer, has_details, 1);
    if (has_details) {
        write_optional(job, contents.appearance);
        write_optional(job, contents.health);
    }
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

static void write_section(const struct drafting *job, enum change_section section, uint32_t count)
{
    bits_write_number(&job->draft->writer, count, ORDER_COUNT);
    size_t start = bits_written(&job->draft->writer);
    uint32_t next_place = 0;
    for (const struct due *due = job->review->dues; count > 0; due++) {
        if (!due->chosen || due->section != section)
            continue;
        write_record(job, due, due->place - next_place);
        next_place = due->place + 1;
        count--;
    }
    job->draft->record_bits += bits_written(&job->draft->writer) - start;
}

/* Returns how many bytes that took. */
static size_t write_chosen(const struct drafting *job)
{
    struct draft *draft = job->draft;
    bits_clear(&draft->writer);
    draft->record_bits = draft->movement_bits = draft->health_bits = 0;
    uint32_t counts[SECTION_COUNT] = {0}, total = 0;
    for (size_t i = 0; i < arrlenu(job->review->dues); i++) {
        counts[job->review->dues[i].section] += job->review->dues[i].chosen;
        total += job->review->dues[i].chosen;
    }
    for (enum change_section section = 0; total && section < SECTION_COUNT; section++)
        write_section(job, section, counts[section]);
    bits_finish(&draft->writer);
    return arrlenu(draft->writer.bytes);
}

static size_t write_all_or_none(const struct drafting *job, bool all)
{
    for (size_t i = 0; i < arrlenu(job->review->dues); i++)
        job->review->dues[i].chosen = all;
    return write_chosen(job);
}

void records_write_none(const struct drafting *job)
{
    write_all_or_none(job, false);
}

bool records_write_all(const struct drafting *job, size_t room_bytes)
{
    return job->draft->least_bits <= room_bytes * 8 && write_all_or_none(job, true) <= room_bytes;
}

static size_t write_with_gaps_of(const struct drafting *job, size_t room_bytes, uint32_t gap_bits)
{
    size_t count_bits = most_count_bits(job);
    struct choice choice = {
        .room_bits = room_bytes * 8 > count_bits ? room_bytes * 8 - count_bits : 0,
        .gap_bits = gap_bits,
        .tick_hz = job->subjects->rules->tick_hz,
    };
    choose_urgent(job->roster, job->review, choice);
    return write_chosen(job);
}

void records_write_urgent(const struct drafting *job, size_t room_bytes)
{
    uint32_t longest_bits = longest_gap_bits(job);
    if (longest_bits > USUAL_GAP_BITS &&
        write_with_gaps_of(job, room_bytes, USUAL_GAP_BITS) <= room_bytes)
        return;
    size_t size = write_with_gaps_of(job, room_bytes, longest_bits);
    assert(size <= room_bytes);
}
