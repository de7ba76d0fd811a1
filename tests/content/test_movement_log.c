#include "folder.h"

#include <stdlib.h>

#include <formats/movement_writer.h>

/* Each step as "tick: who@x ...", with + before who arrived and - before who left. */
static void assert_playback(struct movement_log_options options, const char *expected)
{
    const struct movement_log *log = load_log(options);
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    struct movement_playback *playback = movement_playback_start(log);
    for (struct movement_step step; movement_playback_next(playback, &step);) {
        fprintf(stream, "%lld:", (long long)step.tick);
        for (const struct presence *one = step.present; one < step.present + step.present_count;
             one++)
            fprintf(stream, " %s%s@%g", one->arrived ? "+" : "", log->id_names[one->row->id],
                    one->row->x);
        for (size_t i = 0; i < step.left_count; i++)
            fprintf(stream, " -%s", log->id_names[step.left[i]]);
        fputs("; ", stream);
    }
    movement_playback_free(playback);
    fclose(stream);
    assert_string_equal(text, expected);
    free(text);
}

static void rows_may_come_in_any_order(void **state)
{
    (void)state;
    write_file("log.csv", "tick,id,x,y\n1700000000000,p2,4,0\n-1,p10,1,0\n5,p2,3,0\n-1,p2,2,0\n");
    assert_playback(MOVEMENT_LOG_DEFAULTS, "-1: +p2@2 +p10@1; 5: p2@3 -p10; 1700000000000: p2@4; ");
}

static void a_missing_id_leaves_unless_it_is_held(void **state)
{
    (void)state;
    write_file("log.csv", "tick,id,x,y\n1,a,1,0\n1,b,0,0\n3,b,0,0\n4,b,0,0\n5,a,2,0\n");
    struct movement_log_options options = MOVEMENT_LOG_DEFAULTS;
    assert_playback(options, "1: +a@1 +b@0; 3: b@0 -a; 4: b@0; 5: +a@2 -b; ");
    options.hold_ticks = 2;
    assert_playback(options, "1: +a@1 +b@0; 3: a@1 b@0; 4: b@0 -a; 5: +a@2 b@0; ");
}

static void the_scale_applies_to_every_length(void **state)
{
    (void)state;
    write_file("log.csv", "tick,id,x,y,z,radius\n1,a,100,\xe2\x88\x92"
                          "200,50,400\n1,b,0,0,,\n");
    const struct movement_log *log =
        load_log((struct movement_log_options){0, 0.01, .ticks_per_s = 10});
    assert_true(log->has_z && log->has_radius);
    assert_near(log->upper[0], 1, 0);
    assert_near(log->lower[1], -2, 0);
    assert_near(log->rows[0].z, 0.5, 0);
    assert_near(log->rows[0].radius, 4, 0);
    assert_true(log->rows[1].radius < 0);
}

static void joined_files_and_repeated_rows_count_once(void **state)
{
    (void)state;
    write_file("log.csv", "# id,tick,x,y\n#7,1,1,0\n\xef\xbb\xbfid,tick,x,y\n#7,1,1,0\n#7,2,2,0\n");
    assert_playback(MOVEMENT_LOG_DEFAULTS, "1: +#7@1; 2: #7@2; ");
}

static void a_bad_log_is_refused_with_its_place(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"1,a,1,0\n1,a,2,0",
         "log.csv:3:1: id \"a\" already has other values for tick 1, on line 2"},
        {"1.5,a,1,0", "log.csv:2:1: tick is 1.5, but must be a whole number"},
        {"1,a,1", "log.csv:2:4: y is empty"},
        {"1,a,1e30,0", "log.csv:2:3: x is 1e30, but must be from"},
        {"1,a,1,0,-1", "log.csv:2:5: radius is -1"},
        {"", "a header but no rows"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("log.csv", "tick,id,x,y,radius\n%s", cases[i][0]);
        assert_refused(try_log(MOVEMENT_LOG_DEFAULTS), cases[i][1]);
    }
    write_repeated("log.csv", "tick,id,x,y\n", "1,a,?,0\n", 500, "");
    assert_refused(try_log(MOVEMENT_LOG_DEFAULTS), "only the first 20 problems");
}

static void positions_too_far_for_a_float_get_a_warning(void **state)
{
    (void)state;
    write_file("log.csv", "tick,id,x,y\n1,a,0,5400000.3\n");
    load_log(MOVEMENT_LOG_DEFAULTS);
    assert_contains(last_report(), "rounded to steps of 0.5 m");
}

static void the_assumptions_are_printed(void **state)
{
    (void)state;
    write_file("log.csv", "tick,id,x,y\n0,a,0,0\n40,a,10,6\n");
    char text[512];
    FILE *stream = fmemopen(text, sizeof text, "w");
    movement_log_print_assumptions(
        load_log((struct movement_log_options){3, 0.5, .ticks_per_s = 20}), stream);
    fclose(stream);
    assert_contains(text, "0.5 m a unit (--scale), so it spans 5 x 3 m");
    assert_contains(text, "20 ticks a second (--trace-hz), so it lasts 2 s");
    assert_contains(text, "for 3 ticks (--hold)");
}

static void a_column_that_starts_with_z_is_no_slip(void **state)
{
    (void)state;

    write_file("log.csv", "tick,id,x,y,z_rot\n1,a,1,2,90\n");
    assert_false(load_log(MOVEMENT_LOG_DEFAULTS)->has_z);
    write_file("log.csv", "tick,id,x,y,z (cm)\n1,a,1,2,90\n");
    assert_refused(try_log(MOVEMENT_LOG_DEFAULTS), "did you mean \"z\"");
}

static void ticks_and_ids_may_have_become_floats(void **state)
{
    (void)state;

    write_file("log.csv", ",tick,id,x,y\n0,12.0,7.0,1,0\n1,13,7,2,0\n2,13,7.01,3,0\n");
    assert_playback(MOVEMENT_LOG_DEFAULTS, "12: +7@1; 13: 7@2 +7.01@3; ");
}

static void long_ids_keep_every_digit(void **state)
{
    (void)state;

    write_file("log.csv", "tick,id,x,y\n1,76561198000000001,1,0\n1,76561198000000002,2,0\n");
    assert_playback(MOVEMENT_LOG_DEFAULTS, "1: +76561198000000001@1 +76561198000000002@2; ");
}

static void a_time_in_place_of_a_tick_is_refused_with_the_cure(void **state)
{
    (void)state;

    static const char *const times[] = {"0.1", "10:00:00", "1700000000000000001"};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        write_file("log.csv", "tick,id,x,y\n%s,a,1,0\n", times[i]);
        assert_refused(try_log(MOVEMENT_LOG_DEFAULTS), "as milliseconds under \"time_ms\"");
    }
}

static void a_log_that_may_mean_something_else_gets_a_warning(void **state)
{
    (void)state;

    static const char *const cases[][2] = {
        {"1,7.65612E+16,0,0", "id \"7.65612E+16\" was rounded by a spreadsheet"},
        {"1700000000000,a,0,0", "the ticks look like clock times"},
        {"1,a,0,0,0\n1,b,90,2,80", "If y is the height"},
        {"0,a,0,0\n3,b,0,0\n100,a,0,0\n103,b,0,0\n200,a,0,0", "in 3 of 5 rows an id comes back"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("log.csv", "tick,id,x,y,z\n%s", cases[i][0]);
        load_log(MOVEMENT_LOG_DEFAULTS);
        assert_contains(last_report(), cases[i][1]);
    }
    load_log((struct movement_log_options){100, 1, .ticks_per_s = 1000});
    assert_string_equal(last_report(), "");
}

static void a_rule_under_the_header_is_skipped(void **state)
{
    (void)state;
    static const char *const logs[] = {"tick,id,x,y\n-,,-,-\n1,-,2,0\n",
                                       " tick | id | x | y\n------+----+---+---\n 1 | - | 2 | 0\n",
                                       "|tick|id|x|y|\n|--:|:--|---|---|\n|1|-|2|0|\n"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        write_file("log.csv", "%s", logs[i]);
        assert_playback(MOVEMENT_LOG_DEFAULTS, "1: +-@2; ");
    }
}

static void a_log_may_have_other_headings_spaces_or_no_header(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"player,frame,x,y\n1,0,0,0\n2,0,9,0\n1,1,0,0\n2,1,3,0\n"},
        {"id tick x y\n1 0 0 0\n2 0 9 0\n1 1 0 0\n2 1 3 0\n"},
        {"  id  tick    x    y\n   1     0    0    0\n 2 0 9 0\n1 1 0 0 \n2 1 3 0"},
        {"Name,Entity ID,Time,Pos.X,Pos.Y\nq,1,0,0,0\nq,2,0,9,0\nq,1,1,0,0\nq,2,1,3,0"},
        {"tick,frame,id,x,y\n0,7,1,0,0\n0,7,2,9,0\n1,7,1,0,0\n1,7,2,3,0"},
        {"wer;wann;x;y\n1;0;0;0\n2;0;9;0\n1;1;0;0\n2;1;3;0", "tick=wann, id=Wer"},
        {"tick,id,x,y\n0,1,0,0\n0,2,0,9\n1,1,0,0\n1,2,0,3", "x=y,y=x"},
        {"1 0 0 0\n2 0 9 0\n1 1 0 0\n2 1 3 0\n", "id=1,tick=2,x=3,y=4"},
        {"1;0;0,0;0\n2;0;9,0;0\n1;1;0,0;0\n2;1;3,0;0\n", "id=1,tick=2,x=3,y=4"},
        {"a,b,c,d\n1,0,0,0\n2,0,9,0\n1,1,0,0\n2,1,3,0\n", "id=1,tick=2,x=3,y=4"},
        {"who,tick,x,y\n1,0,0,0\n2,0,9,0\n1,1,0,0\n2,1,3,0\n", "id=1"},
    };
    struct movement_log_options options = MOVEMENT_LOG_DEFAULTS;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("log.csv", "%s", cases[i][0]);
        options.columns = cases[i][1];
        assert_playback(options, "0: +1@0 +2@9; 1: 1@0 2@3; ");
    }
}

static void a_time_may_be_a_date_or_have_its_unit_in_the_heading(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "time,id,x,y\n2024-12-31T23:59:59.25Z,a,0,0\n2025-01-01T02:00:01.250+02:00,a,1,0\n",
        "datetime;id;x;y\n2024-05-01 12:00:00;a;0;0\n2024-05-01 12:00:02,000;a;1;0\n",
        "time_ms,id,x,y\n0,a,0,0\n2000,a,1,0\n",
        "Timestamp (ms),id,x,y\n0.5,a,0,0\n2000.5,a,1,0\n",
        "Time (s),id,x,y\n0,a,0,0\n2,a,1,0\n",
        "seconds,id,x,y\n0.5,a,0,0\n2.5,a,1,0\n",
        "time,id,x,y\n0.5,a,0,0\n2.5,a,1,0\n",
        "tick,time_ms,id,x,y\n0,0,a,0,0\n20,7,a,1,0\n",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("log.csv", "%s", cases[i]);
        const struct movement_log *log = load_log(MOVEMENT_LOG_DEFAULTS);
        assert_near((double)(log->rows[1].tick - log->rows[0].tick) / log->options.ticks_per_s, 2,
                    0);
    }
}

static void a_log_of_dates_must_have_one_in_every_row(void **state)
{
    (void)state;
    write_file("log.csv", "time,id,x,y\n2024-05-01T12:00:00Z,a,0,0\n2024-05-01T12:00:01Zulu,a,1,0");
    assert_refused(try_log(MOVEMENT_LOG_DEFAULTS),
                   "log.csv:3:1: \"2024-05-01T12:00:01Zulu\" is not a date and time");
}

static void columns_that_cannot_be_found_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "--columns names the columns"},
        {"frame=tick", "--columns has \"frame=tick\""},
        {"tick=0", "counted from 1"},
        {"tick=1,id=2,x=3,y=9", "no row has numbers"},
        {"tick=1,id=2,x=3,y=4,z=9", "z is to be column 9, but the row has only 4"},
    };
    write_file("log.csv", "1,2,3,4\n");
    struct movement_log_options options = MOVEMENT_LOG_DEFAULTS;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        options.columns = cases[i][0];
        assert_refused(try_log(options), cases[i][1]);
    }
    write_file("log.csv", "tick,id,x,y\n1,2,3,4\n");
    options.columns = "radius=sight";
    assert_refused(try_log(options), "the header has no column \"sight\"");
}

static void rows_with_times_of_their_own_are_sampled_together(void **state)
{
    (void)state;
    static const char *const logs[] = {
        "time,id,x,y\n0,a,0,0\n20,b,2,0\n100,a,1,0\n120,b,12,0\n200,a,2,0\n220,b,22,0\n300,a,3,0",
        "time,id,x,y\n0,a,0,0\n0.02,b,2,0\n0.1,a,1,0\n0.12,b,12,0\n0.2,a,2,0\n0.22,b,22,0\n0.3,a,3,"
        "0",
    };
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        write_file("log.csv", "%s", logs[i]);
        assert_playback(MOVEMENT_LOG_DEFAULTS,
                        "0: +a@0 +b@2; 100: a@1 b@10; 200: a@2 b@20; 300: a@3 -b; ");
    }
    assert_near(load_log(MOVEMENT_LOG_DEFAULTS)->options.ticks_per_s, 1000, 0);
}

static void a_written_log_keeps_each_radius_and_the_margin(void **state)
{
    (void)state;
    struct failure failure;
    struct movement_writer *writer = movement_writer_open("log.csv", &failure);
    movement_writer_add(writer, (struct movement_row){1, 1, {1, 2}, 0, 0});
    movement_writer_add(writer, (struct movement_row){1, 2, {1, 2}, 22.5F, 2});
    movement_writer_add(writer, (struct movement_row){1, 3, {1, 2}, -1, 0});
    assert_true(movement_writer_close(writer, &failure));
    const struct movement_log *log = load_log(MOVEMENT_LOG_DEFAULTS);
    assert_string_equal(last_report(), "");
    assert_near(log->rows[0].radius, 0, 0);
    assert_near(log->rows[1].radius, 22.5, 0);
    assert_true(log->rows[2].radius < 0);
    assert_near(log->margin_m, 2, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(rows_may_come_in_any_order),
        IN_FOLDER(a_missing_id_leaves_unless_it_is_held),
        IN_FOLDER(the_scale_applies_to_every_length),
        IN_FOLDER(joined_files_and_repeated_rows_count_once),
        IN_FOLDER(a_bad_log_is_refused_with_its_place),
        IN_FOLDER(positions_too_far_for_a_float_get_a_warning),
        IN_FOLDER(the_assumptions_are_printed),
        IN_FOLDER(a_column_that_starts_with_z_is_no_slip),
        IN_FOLDER(ticks_and_ids_may_have_become_floats),
        IN_FOLDER(long_ids_keep_every_digit),
        IN_FOLDER(a_time_in_place_of_a_tick_is_refused_with_the_cure),
        IN_FOLDER(a_log_that_may_mean_something_else_gets_a_warning),
        IN_FOLDER(a_rule_under_the_header_is_skipped),
        IN_FOLDER(a_log_may_have_other_headings_spaces_or_no_header),
        IN_FOLDER(a_time_may_be_a_date_or_have_its_unit_in_the_heading),
        IN_FOLDER(a_log_of_dates_must_have_one_in_every_row),
        IN_FOLDER(columns_that_cannot_be_found_are_named),
        IN_FOLDER(rows_with_times_of_their_own_are_sampled_together),
        IN_FOLDER(a_written_log_keeps_each_radius_and_the_margin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
