/* --record and --replay. */
#include <unistd.h>

#include <aoi/aoi.h>
#include <common/cli.h>
#include <common/random.h>
#include <store/journal.h>
#include <world/world.h>

#include <shell.h>

#include "stage.h"

#define JOURNAL "run.journal"
#define DEMO_WORLD SOURCE_DIR "/data"
#define RELEASED SOURCE_DIR "/tests/server/journals"
#define REPLAY "--json - --replay "

static void cast_at_random(struct player *player, struct rng *rng)
{
    Sl__CastIntent cast = SL__CAST_INTENT__INIT;
    cast.skill_id =
        rng_below(rng, (uint32_t)mirror_welcome(client_mirror(player->client))->n_skills);
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_CAST;
    intent.cast = &cast;
    client_send_intent(player->client, &intent);
}

/* Runs 100 ticks. Stopping adds one. */
static void play_in_the_demo_world(void)
{
    start_server(FLAGS("--data", (DEMO_WORLD), "--seed", "7", "--record", JOURNAL));
    struct rng rng = rng_seeded(1, 0);
    struct player *players[] = {join("Ada"), join("Bo"), join("Cy")};
    socialise(players[0]->client, SL__SOCIAL_INTENT__ACTION__FOUND, SL__SCOPE__SCOPE_GUILD, "Owls");
    for (int round = 0; round < 12; round++) {
        for (size_t i = 0; i < COUNT_OF(players); i++) {
            walk_toward(players[i]->client, rng_between(&rng, 0, 360));
            cast_at_random(players[i], &rng);
        }
        run_ticks(8);
    }
    leave(players[1]);
    join("Cy");
}

static int set_up_recording(void **state)
{
    int result = set_up_folder(state);
    play_in_the_demo_world();
    stop_server();
    return result;
}

static void assert_run(struct run run, enum exit_status status, const char *words)
{
    assert_contains(run.output, words);
    assert_int_equal(run.status, status);
}

static void recording_replays_on_every_index(void **state)
{
    (void)state;
    for (size_t i = 0; aoi_index_name(i); i++)
        assert_run(run_server(REPLAY JOURNAL " --aoi %s", aoi_index_name(i)), EXIT_OK,
                   "replayed 101 ticks");
}

static void run_with_returning_players_replays_without_the_database(void **state)
{
    (void)state;
    play_in_the_demo_world();
    stop_server();
    assert_int_equal(unlink(DATABASE), 0);
    assert_run(run_server(REPLAY JOURNAL), EXIT_OK, "replayed 101 ticks");
}

static void journal_cut_short_replays_up_to_the_cut(void **state)
{
    (void)state;
    const size_t end_and_some_of_the_last_tick_bytes = 25;
    assert_int_equal(
        truncate(JOURNAL, (off_t)(file_size(JOURNAL) - end_and_some_of_the_last_tick_bytes)), 0);
    assert_run(run_server(REPLAY JOURNAL), EXIT_OK, "cut short after tick 100");
}

static void damaged_journal_is_reported(void **state)
{
    (void)state;
    invert_file_byte(JOURNAL, file_size(JOURNAL) - 1000);
    assert_run(run_server(REPLAY JOURNAL), EXIT_BAD_INPUT, "damaged after tick");
}

static void recording_replays_with_its_data_folder_gone(void **state)
{
    (void)state;
    assert_int_equal(shell_in(".", "cp -r '" DEMO_WORLD "' mine && mv mine/maps/cave.tmx . && "
                                   "cp mine/maps/*.* ."),
                     0);
    start_server(FLAGS("--data", "mine", "--map", "cave.tmx", "--record", JOURNAL));
    walk_toward(join("Ada")->client, 0);
    run_ticks(5);
    stop_server();
    assert_int_equal(shell_in(".", "rm -r mine *.t??"), 0);
    assert_int_equal(shell_in(".", PROGRAM_DIR "/scene_server --replay " JOURNAL), 0);
    assert_contains(shell_output, "to the recorded state hashes");
}

static void trace_has_each_tick_of_the_scene(void **state)
{
    (void)state;
    assert_run(run_server(REPLAY JOURNAL " --write-trace first.csv"), EXIT_OK, "replayed");
    assert_run(run_server(REPLAY JOURNAL " --write-trace field.csv --trace-scene FIELD"), EXIT_OK,
               "replayed");
    assert_int_equal(shell_in(".", "cut -d, -f1 field.csv | uniq | wc -l"), 0);
    assert_string_equal(shell_output, "102\n");
    /* Only players have a view, and all three stay in the first scene. */
    const char *count_players = "awk -F, '$1 == 50 && $5 > 0' %s | wc -l";
    for (int is_first = 0; is_first < 2; is_first++) {
        char *command = format_text(count_players, is_first ? "first.csv" : "field.csv");
        assert_int_equal(shell_in(".", command), 0);
        assert_string_equal(shell_output, is_first ? "3\n" : "0\n");
        free(command);
    }
}

static void trace_that_cannot_be_made_is_refused(void **state)
{
    (void)state;
    assert_run(run_server(REPLAY JOURNAL " --write-trace t.csv --trace-scene moon"), EXIT_BAD_INPUT,
               "no scene \"moon\"");
    assert_run(run_server("--write-trace t.csv"), EXIT_BAD_INPUT, "needs --replay");
    assert_int_not_equal(access("t.csv", F_OK), 0);
    assert_run(run_server(REPLAY JOURNAL " --write-trace ./" JOURNAL), EXIT_BAD_INPUT, "same file");
    assert_run(run_server(REPLAY JOURNAL), EXIT_OK, "replayed 101 ticks");
}

static void format_1_journal_needs_its_content(void **state)
{
    (void)state;
    assert_run(run_server("--replay '" RELEASED "/rules-1.journal'"), EXIT_BAD_INPUT,
               "other content");
}

static void format_1_journal_of_the_demo_world_needs_no_flags(void **state)
{
    (void)state;
    assert_int_equal(
        shell_in(".", PROGRAM_DIR "/scene_server --replay '" RELEASED "/demo-1.journal'"), 0);
    assert_contains(shell_output, "replayed 800 ticks");
}

/* Returns how many ticks it copied. */
static size_t copy_journal_without_commands_of(size_t tick_number, const char *path)
{
    struct failure failure;
    struct journal_header header;
    struct journal_reader *reader = journal_open(JOURNAL, &header, &failure);
    assert_non_null(reader);
    struct journal_writer *writer = journal_create(path, &header, &failure);
    assert_non_null(writer);
    assert_int_equal(header.rules_version, WORLD_RULES_VERSION);
    size_t count = 0;
    for (struct journal_tick tick; journal_read(reader, &tick) == JOURNAL_TICK;) {
        if (++count == tick_number)
            tick.commands.size = 0;
        journal_append(writer, &tick);
    }
    journal_close(reader);
    assert_true(journal_finish(writer));
    return count;
}

static void different_state_is_reported_at_its_tick(void **state)
{
    (void)state;
    assert_int_equal(copy_journal_without_commands_of(12, "changed.journal"), 101);
    assert_run(run_server(REPLAY "changed.journal"), EXIT_RUN_FAILED, "differs at tick 12");
}

static void database_is_not_recorded_over_or_replayed(void **state)
{
    (void)state;
    copy_file(DATABASE, "before");
    assert_run(run_server("--record " DATABASE), EXIT_BAD_INPUT, "not a journal");
    assert_run(run_server("--replay " DATABASE), EXIT_BAD_INPUT, "not a journal");
    assert_files_equal(DATABASE, "before");
}

static void figures_are_not_written_over_a_database_or_a_journal(void **state)
{
    (void)state;
    const char *const paths[] = {DATABASE, JOURNAL};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        copy_file(paths[i], "before");
        assert_run(run_server(REPLAY JOURNAL " --json %s", paths[i]), EXIT_BAD_INPUT, paths[i]);
        assert_files_equal(paths[i], "before");
    }
    for (int run = 0; run < 2; run++)
        assert_run(run_server(REPLAY JOURNAL " --json figures"), EXIT_OK, "replayed");
    assert_run(run_server(REPLAY JOURNAL " --json ''"), EXIT_BAD_INPUT, "cannot write");
}

/* If this fails, a rule has changed and users' journals no longer replay. Don't record the file
 * again: see "Changing the rules" in docs/recording.md. */
static void journal_of_every_version_of_the_rules_replays(void **state)
{
    (void)state;
    for (int version = 1; version <= WORLD_RULES_VERSION; version++) {
        struct run run = run_server("--data '%s/world' --replay '%s/rules-%d.journal'", RELEASED,
                                    RELEASED, version);
        assert_run(run, EXIT_OK, "replayed 800 ticks");
        if (WORLD_RULES_VERSION > 1)
            assert_contains(run.output, version == 1 ? "not compared" : "recorded state hashes");
    }
}

static void journal_of_newer_rules_is_refused(void **state)
{
    (void)state;
    const struct journal_header header = {.tick_hz = 10, .rules_version = WORLD_RULES_VERSION + 1};
    struct journal_writer *writer = journal_create(JOURNAL, &header, &(struct failure){0});
    assert_non_null(writer);
    assert_true(journal_finish(writer));
    struct run run = run_server("--replay " JOURNAL);
    assert_run(run, EXIT_BAD_INPUT, "newer game rules");
    assert_contains(run.output, RELEASE_VERSION);
}

#define recording_test(test)                                                                       \
    cmocka_unit_test_setup_teardown(test, set_up_recording, tear_down_stage)

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(recording_replays_on_every_index),
        recording_test(run_with_returning_players_replays_without_the_database),
        recording_test(journal_cut_short_replays_up_to_the_cut),
        recording_test(damaged_journal_is_reported),
        recording_test(trace_has_each_tick_of_the_scene),
        recording_test(trace_that_cannot_be_made_is_refused),
        folder_test(recording_replays_with_its_data_folder_gone),
        folder_test(format_1_journal_needs_its_content),
        folder_test(format_1_journal_of_the_demo_world_needs_no_flags),
        recording_test(different_state_is_reported_at_its_tick),
        recording_test(database_is_not_recorded_over_or_replayed),
        recording_test(figures_are_not_written_over_a_database_or_a_journal),
        folder_test(journal_of_every_version_of_the_rules_replays),
        folder_test(journal_of_newer_rules_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
