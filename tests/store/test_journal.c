#include <sys/resource.h>
#include <unistd.h>

#include <common/array.h>
#include <store/journal.h>

#include "../../server/store/journal_format.h"
#include "file_testing.h"

#define JOURNAL "run.journal"

enum {
    TICK_COUNT = 6
};

static const struct content_file FILES[] = {{"scenes.csv", (const uint8_t *)"name\ntown\n", 10},
                                            {"scripts/empty.lua", NULL, 0}};
static const struct journal_header HEADER = {
    .tick_hz = 20,
    .seed = UINT64_MAX - 1,
    .content_fingerprint = 0x0123456789abcdef,
    .rules_version = 7,
    .content = {"data", "town.tmx", FILES, COUNT_OF(FILES)},
    .sync = {"levels", {0.25F, 1, 3}, 8000},
};

static void assert_same_files(const struct content_bundle *actual,
                              const struct content_bundle *expected)
{
    assert_int_equal(actual->file_count, expected->file_count);
    for (size_t i = 0; i < expected->file_count; i++) {
        assert_string_equal(actual->files[i].name, expected->files[i].name);
        assert_int_equal(actual->files[i].size, expected->files[i].size);
        assert_memory_equal(actual->files[i].bytes, expected->files[i].bytes,
                            actual->files[i].size);
    }
}

/* The journal takes commands as opaque bytes. The first tick has none, and a hash of 0. */
static struct journal_tick sample_tick(size_t number)
{
    static const uint8_t COMMANDS[] = "\0some bytes that stand for commands";
    return (struct journal_tick){{COMMANDS, number * 5}, number * 0x1111111111111111};
}

static struct journal_writer *create(void)
{
    struct journal_writer *writer = journal_create(JOURNAL, &HEADER, &(struct failure){0});
    assert_non_null(writer);
    return writer;
}

static void append_samples(struct journal_writer *writer)
{
    for (size_t i = 0; i < TICK_COUNT; i++) {
        struct journal_tick tick = sample_tick(i);
        journal_append(writer, &tick);
    }
}

static void record_samples(void)
{
    struct journal_writer *writer = create();
    append_samples(writer);
    assert_true(journal_finish(writer));
}

struct playback {
    bool opened;
    struct failure failure;
    size_t tick_count;
    enum journal_status ending;
};

/* Whatever is read must be exactly what was recorded. */
static struct playback play(const char *path)
{
    struct playback playback = {0};
    struct journal_header header;
    struct journal_reader *reader = journal_open(path, &header, &playback.failure);
    if (!reader)
        return playback;
    playback.opened = true;
    assert_int_equal(header.tick_hz, HEADER.tick_hz);
    assert_int_equal(header.seed, HEADER.seed);
    assert_int_equal(header.content_fingerprint, HEADER.content_fingerprint);
    assert_int_equal(header.rules_version, HEADER.rules_version);
    assert_memory_equal(&header.sync, &HEADER.sync, sizeof header.sync);
    assert_string_equal(header.content.data_folder, HEADER.content.data_folder);
    assert_string_equal(header.content.map_path, HEADER.content.map_path);
    assert_same_files(&header.content, &HEADER.content);

    struct journal_tick tick;
    while ((playback.ending = journal_read(reader, &tick)) == JOURNAL_TICK) {
        struct journal_tick expected = sample_tick(playback.tick_count++);
        assert_int_equal(tick.state_hash, expected.state_hash);
        assert_int_equal(tick.commands.size, expected.commands.size);
        assert_memory_equal(tick.commands.data, expected.commands.data, tick.commands.size);
    }
    assert_int_equal(journal_read(reader, &tick), playback.ending);
    journal_close(reader);
    return playback;
}

static void assert_plays(const char *path, size_t tick_count, enum journal_status ending)
{
    struct playback playback = play(path);
    assert_true(playback.opened);
    assert_int_equal(playback.tick_count, tick_count);
    assert_int_equal(playback.ending, ending);
}

static void recording_plays_back(void **state)
{
    (void)state;
    record_samples();
    assert_plays(JOURNAL, TICK_COUNT, JOURNAL_END);
}

static void file_larger_than_a_record_or_the_backlog_is_kept_whole(void **state)
{
    (void)state;
    uint8_t *bytes = allocate_zeroed(MAX_RECORD_BYTES + 5, 1);
    for (size_t i = 0; i < MAX_RECORD_BYTES + 5; i += 4099)
        bytes[i] = (uint8_t)i;
    const struct content_file files[] = {{"huge.tmx", bytes, MAX_RECORD_BYTES + 5},
                                         {"one piece.tmx", bytes, MAX_FILE_PIECE_BYTES}};
    struct journal_header written = {.tick_hz = 1, .content = {"data", NULL, files, 2}}, read;
    assert_true(journal_finish(journal_create(JOURNAL, &written, &(struct failure){0})));
    struct journal_reader *reader = journal_open(JOURNAL, &read, &(struct failure){0});
    assert_non_null(reader);
    assert_null(read.content.map_path);
    assert_same_files(&read.content, &written.content);
    journal_close(reader);
    free(bytes);
}

static void journal_cut_anywhere_plays_up_to_the_cut(void **state)
{
    (void)state;
    record_samples();
    size_t tick_count = TICK_COUNT;
    for (size_t size = file_size(JOURNAL); size-- > 0;) {
        assert_int_equal(truncate(JOURNAL, (off_t)size), 0);
        struct playback playback = play(JOURNAL);
        assert_true(playback.opened ? playback.ending == JOURNAL_CUT_SHORT : tick_count == 0);
        assert_true(tick_count - playback.tick_count <= 1);
        tick_count = playback.tick_count;
    }
}

static void damage_to_any_byte_is_noticed(void **state)
{
    (void)state;
    record_samples();
    for (size_t offset = 0; offset < file_size(JOURNAL); offset++) {
        invert_file_byte(JOURNAL, offset);
        struct playback playback = play(JOURNAL);
        assert_true(!playback.opened || playback.ending == JOURNAL_DAMAGED);
        invert_file_byte(JOURNAL, offset);
    }
}

static void record_of_a_later_kind_is_skipped(void **state)
{
    (void)state;
    static const uint8_t FIELD_15[] = {15 << 3, 1};
    static const uint8_t END[] = {3 << 3 | 2, 0};
    record_samples();
    uint8_t *bytes = read_file(JOURNAL);
    arrsetlen(bytes, arrlenu(bytes) - sizeof(struct record_head) - sizeof END);
    const struct bytes bodies[] = {{FIELD_15, sizeof FIELD_15}, {END, sizeof END}};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        struct record_head head = record_head_of(bodies[i], 1 + COUNT_OF(FILES) + TICK_COUNT + i);
        append_bytes(&bytes, &head, sizeof head);
        append_bytes(&bytes, bodies[i].data, bodies[i].size);
    }
    write_file(JOURNAL, bytes, arrlenu(bytes));
    arrfree(bytes);
    assert_plays(JOURNAL, TICK_COUNT, JOURNAL_END);
}

static void refusal_to_play_names_its_cause(void **state)
{
    (void)state;
    assert_contains(play(JOURNAL).failure.text, "No such file");
    assert_contains(play(".").failure.text, "Is a directory");
    record_samples();
    invert_file_byte(JOURNAL, JOURNAL_MAGIC_BYTES);
    assert_contains(play(JOURNAL).failure.text, "newer version");
    invert_file_byte(JOURNAL, 0);
    assert_contains(play(JOURNAL).failure.text, "not a journal");
}

static void only_a_finished_journal_is_replaced(void **state)
{
    (void)state;
    struct failure failure;
    write_file("notes", "SL", 2);
    assert_null(journal_create("notes", &HEADER, &failure));
    assert_contains(failure.text, "not a journal");
    assert_int_equal(file_size("notes"), 2);

    record_samples();
    struct journal_writer *writer = create();
    assert_null(journal_create(JOURNAL, &HEADER, &failure));
    assert_contains(failure.text, "in use");
    assert_true(journal_finish(writer));
    assert_plays(JOURNAL, 0, JOURNAL_END);
}

static void full_disk_ends_the_recording(void **state)
{
    (void)state;
    record_samples();
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){file_size(JOURNAL) - 30, usual.rlim_max});
    struct journal_writer *writer = create();
    append_samples(writer);
    bool is_complete = journal_finish(writer);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(is_complete);
    assert_plays(JOURNAL, TICK_COUNT - 1, JOURNAL_CUT_SHORT);
}

static void backlog_past_its_limit_ends_the_recording(void **state)
{
    (void)state;
    struct journal_writer *writer = create();
    append_samples(writer);
    uint8_t *commands = allocate_zeroed(MAX_RECORD_BYTES, 1);
    journal_append(writer, &(struct journal_tick){.commands = {commands, MAX_RECORD_BYTES}});
    free(commands);
    append_samples(writer);
    assert_false(journal_finish(writer));
    assert_plays(JOURNAL, TICK_COUNT, JOURNAL_CUT_SHORT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(recording_plays_back),
        scratch_test(file_larger_than_a_record_or_the_backlog_is_kept_whole),
        scratch_test(journal_cut_anywhere_plays_up_to_the_cut),
        scratch_test(damage_to_any_byte_is_noticed),
        scratch_test(record_of_a_later_kind_is_skipped),
        scratch_test(refusal_to_play_names_its_cause),
        scratch_test(only_a_finished_journal_is_replaced),
        scratch_test(full_disk_ends_the_recording),
        scratch_test(backlog_past_its_limit_ends_the_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
