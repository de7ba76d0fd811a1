#include <store/journal.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <common/array.h>
#include <proto/arena.h>
#include <proto/journal.pb-c.h>

#include "journal_format.h"

struct journal_reader {
    FILE *file;
    uint64_t record_count;
    uint8_t *body;
    struct arena arena;
    char *data_folder, *map_path;
    struct content_file *files; /* each one's bytes are a growable array too */
    enum journal_status ending; /* JOURNAL_TICK until there is no more to read */
};

static bool end_with(struct journal_reader *reader, enum journal_status ending)
{
    reader->ending = ending;
    return false;
}

static bool read_exactly(struct journal_reader *reader, void *bytes, size_t size)
{
    return fread(bytes, 1, size, reader->file) == size ||
           end_with(reader, ferror(reader->file) ? JOURNAL_DAMAGED : JOURNAL_CUT_SHORT);
}

static bool read_record(struct journal_reader *reader, const Sl__JournalRecord **record)
{
    struct record_head head;
    if (!read_exactly(reader, &head, sizeof head))
        return false;
    size_t size = le32toh(head.size);
    if (head.size != ~head.inverted_size || !size || size > MAX_RECORD_BYTES)
        return end_with(reader, JOURNAL_DAMAGED);

    reader->body = reallocate(reader->body, size);
    if (!read_exactly(reader, reader->body, size))
        return false;
    struct bytes body = {reader->body, size};
    if (record_head_of(body, reader->record_count++).checksum != head.checksum)
        return end_with(reader, JOURNAL_DAMAGED);
    *record = arena_unpack(&reader->arena, &sl__journal_record__descriptor, body);
    return *record || end_with(reader, JOURNAL_DAMAGED);
}

static void read_sync(const Sl__JournalRecord__Start *start, struct journal_sync *sync)
{
    snprintf(sync->mode, sizeof sync->mode, "%s", start->sync_mode);
    for (size_t i = 0; i < start->n_tolerances_m && i < MAX_VIEW_LEVELS; i++)
        sync->tolerances_m[i] = start->tolerances_m[i];
    sync->budget_bytes_s = start->budget_bytes_s;
}

static bool read_file_piece(struct journal_reader *reader)
{
    const Sl__JournalRecord *record;
    if (!read_record(reader, &record) || record->body_case != SL__JOURNAL_RECORD__BODY_FILE)
        return false;
    const Sl__JournalRecord__File *piece = record->file;
    if (!reader->files || strcmp(arrlast(reader->files).name, piece->name) != 0)
        arrput(reader->files, (struct content_file){.name = copy_text(piece->name)});
    struct content_file *file = &arrlast(reader->files);
    uint8_t *bytes = (uint8_t *)file->bytes;
    append_bytes(&bytes, piece->text.data, piece->text.len);
    file->bytes = bytes;
    file->size = arrlenu(bytes);
    return true;
}

static bool read_content(struct journal_reader *reader, const Sl__JournalRecord__Start *start,
                         struct content_bundle *content)
{
    reader->data_folder = copy_text(start->data_folder);
    reader->map_path = *start->map_path ? copy_text(start->map_path) : NULL;
    /* The next record takes the place of `start`. */
    for (uint32_t left = start->file_record_count; left > 0; left--)
        if (!read_file_piece(reader))
            return false;
    *content = (struct content_bundle){reader->data_folder, reader->map_path, reader->files,
                                       arrlenu(reader->files)};
    return true;
}

static bool read_header(struct journal_reader *reader, struct journal_header *header)
{
    const Sl__JournalRecord *record;
    if (!read_record(reader, &record) || record->body_case != SL__JOURNAL_RECORD__BODY_START)
        return false;
    const Sl__JournalRecord__Start *start = record->start;
    *header = (struct journal_header){.tick_hz = start->tick_hz,
                                      .seed = start->seed,
                                      .content_fingerprint = start->content_fingerprint,
                                      .rules_version = start->rules_version};
    snprintf(header->release, sizeof header->release, "%s", start->release);
    read_sync(start, &header->sync);
    return header->tick_hz && read_content(reader, start, &header->content);
}

static bool read_start(struct journal_reader *reader, struct journal_header *header,
                       struct failure *failure)
{
    struct journal_preamble preamble;
    if (!read_exactly(reader, &preamble, sizeof preamble) ||
        memcmp(preamble.magic, JOURNAL_MAGIC, sizeof preamble.magic) != 0)
        return failed(failure, "%s",
                      ferror(reader->file) ? strerror(errno) : "it is not a journal");
    uint32_t version = le32toh(preamble.version);
    if (version > JOURNAL_VERSION)
        return failed(failure, "it is from a newer version (format %u; this server knows up to %d)",
                      version, JOURNAL_VERSION);

    return (version && read_header(reader, header)) ||
           failed(failure, "it is %s before its first tick",
                  reader->ending == JOURNAL_CUT_SHORT ? "cut short" : "damaged");
}

struct journal_reader *journal_open(const char *path, struct journal_header *header,
                                    struct failure *failure)
{
    struct journal_reader *reader = allocate_zeroed(1, sizeof *reader);
    reader->arena.max_bytes = (size_t)2 * MAX_RECORD_BYTES;
    reader->file = fopen(path, "rbe");
    if (!reader->file)
        failed(failure, "%s", strerror(errno));
    else if (read_start(reader, header, failure))
        return reader;
    failed(failure, "cannot replay %s: %s", path, failure->text);
    journal_close(reader);
    return NULL;
}

enum journal_status journal_read(struct journal_reader *reader, struct journal_tick *tick)
{
    const Sl__JournalRecord *record;
    while (reader->ending == JOURNAL_TICK && read_record(reader, &record)) {
        if (record->body_case == SL__JOURNAL_RECORD__BODY_TICK) {
            ProtobufCBinaryData commands = record->tick->commands;
            *tick = (struct journal_tick){{commands.data, commands.len}, record->tick->state_hash};
            break;
        }
        if (record->body_case == SL__JOURNAL_RECORD__BODY_END)
            reader->ending = JOURNAL_END;
    }
    return reader->ending;
}

void journal_close(struct journal_reader *reader)
{
    if (reader->file)
        fclose(reader->file);
    for (size_t i = 0; i < arrlenu(reader->files); i++) {
        uint8_t *bytes = (uint8_t *)reader->files[i].bytes;
        arrfree(bytes);
        free((char *)reader->files[i].name);
    }
    arrfree(reader->files);
    free(reader->data_folder);
    free(reader->map_path);
    arena_free(&reader->arena);
    free(reader->body);
    free(reader);
}
