/* aoi_bench as its users run it. */
#include <stdlib.h>

#include <aoi/aoi.h>
#include <jansson.h>

#include <common/memory.h>
#include <shell.h>

#define HEADER "tick,watcher,event,target\n"
#define EVENTS "trace /dev/stdin --events "
#define ONLY_ERRORS " 2>&1 >/dev/null"
#define NO_ERRORS " 2>/dev/null"

/* Gives the exit status, and leaves what was printed in `shell_output`. */
static int run(const char *arguments, const char *input)
{
    char *command =
        format_text("'%s/aoi_bench' %s <<'END'\n%sEND\n", PROGRAM_DIR, arguments, input);
    int status = shell_in(".", command);
    free(command);
    return status;
}

static void expect_events(const char *options, const char *log, const char *events)
{
    char *arguments = format_text(EVENTS "%s" NO_ERRORS, options);
    assert_int_equal(run(arguments, log), 0);
    assert_string_equal(shell_output, events);
    free(arguments);
}

static void expect_refusal(const char *arguments, const char *input, const char *reason)
{
    char *redirected = format_text("%s" ONLY_ERRORS, arguments);
    assert_int_equal(run(redirected, input), 2);
    assert_contains(shell_output, reason);
    free(redirected);
}

/* Out of order. b comes to the edge of a's view, steps over it, is missing, and comes back. */
static const char visit[] = "tick,id,x,y\n"
                            "9,a,0,0\n9,b,1,0\n7,a,0,0\n"
                            "1,a,0,0\n1,b,20,0\n2,b,10,0\n2,a,0,0\n3,a,0,0\n3,b,11,0\n";

static void every_index_prints_the_same_events(void **state)
{
    (void)state;
    for (size_t i = 0; aoi_index_name(i); i++) {
        char *options = format_text("--radius 10 --index %s", aoi_index_name(i));
        expect_events(options, visit,
                      HEADER "2,a,enter,b\n2,b,enter,a\n3,a,leave,b\n3,b,leave,a\n"
                             "9,a,enter,b\n9,b,enter,a\n");
        free(options);
    }
}

static void one_who_is_missing_leaves_and_hears_nothing(void **state)
{
    (void)state;
    expect_events("--radius 10 --margin 1", visit,
                  HEADER "2,a,enter,b\n2,b,enter,a\n7,a,leave,b\n9,a,enter,b\n9,b,enter,a\n");
}

static void hold_keeps_the_missing_in_place(void **state)
{
    (void)state;
    expect_events("--radius 10 --margin 1 --hold 4", visit, HEADER "2,a,enter,b\n2,b,enter,a\n");
}

static void scale_applies_to_the_log_but_not_to_the_options(void **state)
{
    (void)state;
    expect_events("--radius 1 --scale 0.5", visit, HEADER "9,a,enter,b\n9,b,enter,a\n");
}

static void a_row_may_set_its_own_radius_and_height(void **state)
{
    (void)state;
    expect_events("",
                  "tick,id,x,y,z,radius\n1,a,0,0,0,5\n1,b,0,0,6,0\n2,a,0,0,0,6\n2,b,0,0,6,0\n"
                  "3,a,0,0,0,0\n3,b,0,0,6,9\n",
                  HEADER "2,a,enter,b\n3,a,leave,b\n3,b,enter,a\n");
}

static void ids_stay_text(void **state)
{
    (void)state;
    expect_events("", "tick,id,x,y,radius\n1,=1+1,0,0,5\n1,\"say \"\"hi\"\", go\",0,0,0\n",
                  HEADER "1,\"'=1+1\",enter,\"say \"\"hi\"\", go\"\n");
    expect_events("", "tick,id,x,y,radius\n1,-7,0,0,5\n1,007,0,0,0\n", HEADER "1,-7,enter,007\n");
}

static void trace_states_its_assumptions(void **state)
{
    (void)state;
    assert_int_equal(run(EVENTS "--radius 10" ONLY_ERRORS, visit), 0);
    assert_contains(shell_output, "--scale");
    assert_contains(shell_output, "margin of 0 m");
}

static void bad_input_is_named(void **state)
{
    (void)state;
    expect_refusal(EVENTS "--radius 1", "tick,id,x,y\n1,a,0,0\n1,b,east,0\n", "stdin:3");
    expect_refusal(EVENTS, visit, "--radius is needed");
    expect_refusal(EVENTS "--radius 1 --index grid,hex", visit, "one --index");
    expect_refusal("trace no-such-log.csv --radius 1", "", "no-such-log.csv");
    expect_refusal("run --index r-tree", "", "cross-list-segment");
    expect_refusal("run --workload tock", "", "tick-100k");
    expect_refusal("run --svg /no/such/folder/chart.svg", "", "cannot write");
}

static json_t *parse_output(void)
{
    json_t *figures = json_loads(shell_output, 0, NULL);
    assert_non_null(figures);
    return figures;
}

static void trace_ranks_every_index_by_total_time(void **state)
{
    (void)state;
    assert_int_equal(run("trace /dev/stdin --radius 10 --json -" NO_ERRORS, visit), 0);
    json_t *figures = parse_output(), *result;
    size_t i;
    double previous_ms = 0;
    json_array_foreach(json_object_get(figures, "results"), i, result)
    {
        double total_ms = json_real_value(json_object_get(result, "ms_total"));
        assert_true(total_ms >= previous_ms);
        previous_ms = total_ms;
        assert_near(json_real_value(json_object_get(result, "events")), 6.0 / 5, 1e-6);
    }
    assert_true(i > 0 && aoi_index_name(i - 1) && !aoi_index_name(i));
    json_decref(figures);
}

static void run_writes_the_promised_figures(void **state)
{
    (void)state;
    assert_int_equal(
        run("run --workload snapshot --index grid --seconds 0.001 --timeout 600 --json -" NO_ERRORS,
            ""),
        0);
    json_t *figures = parse_output();
    const char *workload, *index;
    int peer;
    double ms, ms_p99, events;
    json_int_t bytes;
    assert_int_equal(json_unpack(figures, "{s:[{s:s, s:s, s:b, s:f, s:f, s:f, s:I}!]}", "results",
                                 "workload", &workload, "index", &index, "peer", &peer, "ms", &ms,
                                 "ms_p99", &ms_p99, "events", &events, "bytes", &bytes),
                     0);
    assert_string_equal(workload, "snapshot");
    assert_string_equal(index, "grid");
    assert_true(!peer && ms > 0 && ms_p99 >= ms && bytes > 0);
    assert_near(events, 31200, 1000);
    json_decref(figures);
}

static void shapes_races_grid_against_another_index(void **state)
{
    (void)state;
    assert_int_equal(
        run("shapes --count 12 --entities 300 --index grid,brute --timeout 600 --json -" NO_ERRORS,
            ""),
        0);
    json_t *figures = parse_output();
    assert_int_equal(json_array_size(json_object_get(figures, "shapes")), 12);
    assert_true(json_real_value(json_object_get(figures, "worst_ratio")) > 0);
    json_decref(figures);
    assert_int_equal(run("shapes --index hex,brute" NO_ERRORS, ""), 2);
}

static void the_chart_names_each_index_and_workload(void **state)
{
    (void)state;
    assert_int_equal(run("run --workload snapshot --index grid,hex --seconds 0.001 --timeout 600 "
                         "--svg /dev/stdout" NO_ERRORS,
                         ""),
                     0);
    assert_contains(shell_output, ">snapshot</text>");
    assert_contains(shell_output, ">hex</text>");
    assert_contains(shell_output, "</svg>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_index_prints_the_same_events),
        cmocka_unit_test(one_who_is_missing_leaves_and_hears_nothing),
        cmocka_unit_test(hold_keeps_the_missing_in_place),
        cmocka_unit_test(scale_applies_to_the_log_but_not_to_the_options),
        cmocka_unit_test(a_row_may_set_its_own_radius_and_height),
        cmocka_unit_test(ids_stay_text),
        cmocka_unit_test(trace_states_its_assumptions),
        cmocka_unit_test(bad_input_is_named),
        cmocka_unit_test(trace_ranks_every_index_by_total_time),
        cmocka_unit_test(run_writes_the_promised_figures),
        cmocka_unit_test(shapes_races_grid_against_another_index),
        cmocka_unit_test(the_chart_names_each_index_and_workload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
