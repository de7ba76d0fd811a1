/* The labs as their users run them, in lock-step. tests/deep has what takes real time. */
#include "figures_of.h"

#define SMALL "--bots 40 --size 160 --warm-up 20 --ticks 60 "

static double largest_error_m(size_t run, size_t mode, size_t level)
{
    return level_of(run, mode, "max_error_m", level);
}

static void each_rung_costs_less_than_the_last_and_a_seed_repeats_to_the_byte(void **state)
{
    (void)state;
    static const char *const ladder[] = {"broadcast", "aoi", "delta", "levels", "predict"};
    double payloads[2][COUNT_OF(ladder)];
    measure(SMALL);
    assert_true(json_equal(json_object_get(figures, "modes"), json_object_get(run_at(0), "modes")));
    for (size_t run = 0; run < 2; run++) {
        for (size_t mode = 0; mode < COUNT_OF(ladder); mode++) {
            assert_string_equal(json_string_value(value_of(run, mode, "name")), ladder[mode]);
            payloads[run][mode] = number_of(run, mode, PAYLOAD);
            assert_true(mode == 0 || payloads[run][mode] < payloads[run][mode - 1]);
            assert_true(number_of(run, mode, "audits") > 0);
        }
        assert_true(payloads[run][4] < payloads[run][1] / (run ? 13 : 40));
        assert_near(largest_error_m(run, 1, 2), 0, 0);
        assert_near(largest_error_m(run, 4, 2), 1.5, 0.5);
    }

    measure(SMALL "--sync predict,aoi --jobs 1");
    for (size_t run = 0; run < 2; run++) {
        assert_near(number_of(run, 0, PAYLOAD), payloads[run][1], 0);
        assert_near(number_of(run, 1, PAYLOAD), payloads[run][4], 0);
    }
    measure(SMALL "--sync aoi --behaviour waypoint --seed 2");
    assert_true(number_of(0, 0, PAYLOAD) != payloads[0][1]);
}

static void fights_go_the_same_way_in_every_mode(void **state)
{
    (void)state;
    measure("--bots 20 --size 80 --monsters 40 --behaviour fight --warm-up 0 --ticks 80 "
            "--sync aoi,predict");
    assert_true(json_number_value(json_object_get(value_of(0, 1, "payload_by_kind"), "combat")) >
                0);
}

static void wire_adds_a_header_for_each_frame_and_all_three_counts_agree(void **state)
{
    (void)state;
    measure("--bots 5 --size 20 --behaviour steer --sync aoi --warm-up 1 --ticks 20 --tick-hz 20");
    assert_near(number_of(0, 0, "wire_bytes_per_client_s"), number_of(0, 0, PAYLOAD) + 20 * 52,
                0.01);
    assert_near(number_of(0, 0, "up_payload_bytes_per_client_s"), 20 * 8, 0);
    assert_near(number_of(0, 0, "mean_visible"), 4, 0);
    json_t *counts = value_of(0, 0, "bytes_counted_by"), *read = json_object_get(counts, "clients");
    assert_true(json_integer_value(read) > 0);
    assert_true(json_equal(read, json_object_get(counts, "server")));
    assert_true(json_equal(read, json_object_get(counts, "kernel")));
}

static void clients_that_only_read_are_sent_the_same(void **state)
{
    (void)state;
#define BUSY "--bots 20 --monsters 5000 --behaviour idle --sync broadcast --warm-up 0 --ticks 2 "
    measure(BUSY);
    assert_near(number_of(0, 0, "decoding_clients"), 10, 0);
    double payload = number_of(0, 0, PAYLOAD), wire = number_of(0, 0, "wire_bytes_per_client_s");
    measure(BUSY "--decode-all");
    assert_near(number_of(0, 0, "decoding_clients"), 20, 0);
    assert_near(number_of(0, 0, PAYLOAD), payload, 0);
    assert_near(number_of(0, 0, "wire_bytes_per_client_s"), wire, 0);
}

static void views_tolerances_and_sweeps_take_effect(void **state)
{
    (void)state;
    measure("--bots 20,10 --size 200,100 --view 20,40 --sweep-view 80 --tolerances 0.3,1 "
            "--behaviour steer --sync predict --warm-up 0 --ticks 60");
    assert_int_equal(json_array_size(json_object_get(figures, "runs")), 3);
    assert_int_equal(json_array_size(value_of(0, 0, "max_error_m")), 2);
    assert_near(largest_error_m(0, 0, 0), 0.25, 0.05);
    assert_near(largest_error_m(0, 0, 1), 0.8, 0.2);
    assert_true(number_of(1, 0, "mean_visible") > 2 * number_of(0, 0, "mean_visible"));
    assert_near(json_number_value(json_object_get(run_at(2), "width_m")), 100, 0);

    measure("--bots 10 --size 3000 --view all --behaviour idle --sync delta --warm-up 0 --ticks 2");
    assert_near(number_of(0, 0, "mean_visible"), 9, 0);
}

static void a_budget_is_kept_and_its_price_is_shown(void **state)
{
    (void)state;
    measure("--bots 80 --size 30 --behaviour steer --sync aoi,predict --budget 800 --warm-up 0 "
            "--ticks 60");
    assert_true(number_of(0, 0, "max_client_bytes_in_1_s") > 10000);
    assert_near(number_of(0, 0, "learning_s"), 0, 0);
    assert_near(number_of(0, 1, "max_client_bytes_in_1_s"), 700, 100);
    assert_near(number_of(0, 1, "learning_s"), 3, 2.5);
    assert_near(number_of(0, 1, "longest_outside_tolerance_s"), 3, 2.8);
}

static void a_written_trace_costs_what_its_run_did(void **state)
{
    (void)state;
    measure(SMALL "--monsters 20 --view 50 --behaviour steer --sync aoi --write-trace run.csv");
    double payload = number_of(0, 0, PAYLOAD);
    measure("--trace run.csv --sync aoi");
    assert_near(number_of(0, 0, PAYLOAD), payload, 0.05 * payload);
    assert_int_equal(json_integer_value(json_object_get(figures, "bots")), 40);
}

/* In centimetres, a row a second. The walker is within 10 m for half of the 4 s. */
static void a_sparse_trace_is_shifted_scaled_held_and_walked(void **state)
{
    (void)state;
    write_file("own.csv", "tick,id,x,y,radius\n"
                          "5,me,-5000,-5000,1000\n"
                          "5,walker,-7025,-5000,0\n6,walker,-6525,-5000,0\n7,walker,-6025,-5000,0\n"
                          "8,walker,-5525,-5000,0\n9,walker,-5025,-5000,0\n");
    measure("--trace own.csv --scale 0.01 --trace-hz 1 --tick-hz 10 --hold 9 --sync aoi,predict");
    assert_int_equal(json_integer_value(json_object_get(figures, "ticks")), 40);
    assert_near(number_of(0, 1, "mean_visible"), 0.5, 0);
    assert_near(json_number_value(json_object_get(value_of(0, 1, "payload_by_kind"), "combat")), 0,
                0);
}

static void ids_of_a_trace_come_go_and_change_kind(void **state)
{
    (void)state;
    write_file("visits.csv", "tick,id,x,y,radius\n"
                             "0,a,0,0,9\n1,a,0,0,9\n2,a,0,0,9\n3,a,0,0,9\n4,a,0,0,9\n5,a,0,0,9\n"
                             "1,b,1,0,9\n3,b,2,0,9\n4,b,3,0,0\n");
    measure("--trace visits.csv");
    assert_near(number_of(0, 4, "mean_visible"), 5.0 / 7, 1e-6);
}

static void batched_sends_fewer_packets_and_keeps_near_entities_as_true(void **state)
{
    (void)state;
    measure(
        "--bots 60 --size 160 --warm-up 20 --ticks 60 --behaviour waypoint --sync predict,batched");
    assert_true(number_of(0, 1, "wire_bytes_per_client_s") <
                0.9 * number_of(0, 0, "wire_bytes_per_client_s"));
    assert_true(largest_error_m(0, 1, 0) <= 0.101);
}

static void delay_and_loss_add_error_and_change_no_byte(void **state)
{
    (void)state;
#define STEERING "--bots 20 --size 30 --warm-up 10 --ticks 60 --behaviour steer --sync predict "
    measure(STEERING "--rtt 0.001");
    double payload = number_of(0, 0, PAYLOAD);
    assert_near(level_of(0, 0, "error_p99_m", 0), 0.09, 0.011);
    measure(STEERING "--rtt 300");
    double delayed_m = level_of(0, 0, "error_p99_m", 0);
    assert_true(delayed_m > 0.3);
    measure(STEERING "--rtt 300 --loss 5");
    assert_true(level_of(0, 0, "error_p99_m", 0) > 2 * delayed_m);
    assert_near(number_of(0, 0, PAYLOAD), payload, 0);
}

/* The libraries draw up to 1.3 ticks behind the frames, which take half a tick to come. */
static void a_walker_is_drawn_behind_by_the_delay_and_the_smoothing(void **state)
{
    (void)state;
    measure("--bots 20 --size 60 --warm-up 10 --ticks 60 --behaviour waypoint --sync aoi,predict "
            "--rtt 100");
    double step_m = 0.5;
    assert_near(level_of(0, 0, "error_p99_m", 0), step_m, 0.01);
    assert_true(level_of(0, 1, "error_mean_m", 0) < 0.1);
    for (size_t mode = 0; mode < 2; mode++) {
        assert_near(level_of(0, mode, "drawn_error_p99_m", 0), 1.8 * step_m, 0.03);
        assert_near(level_of(0, mode, "drawn_error_mean_m", 0), 1.3 * step_m, 0.05);
    }
}

static void rows_a_few_milliseconds_apart_are_clients_at_once(void **state)
{
    (void)state;
    write_file("stamped.txt", "a 0.000 0 0\nb 0.003 5 0\na 0.101 0 0\nb 0.104 5 0\na 0.2 0 0\n"
                              "b 0.203 5 0\na 0.301 0 0\nb 0.303 5 0\n");
    measure("--trace stamped.txt --columns id=1,tick=2,x=3,y=4 --sync aoi --html r.html");
    assert_near(number_of(0, 0, "mean_visible"), 1, 0);
    assert_int_equal(shell_in(folder, "cat r.html"), 0);
    assert_contains(shell_output, "each row had a time of its own");
    assert_null(strstr(shell_output, "Growth with"));
}

static void the_reports_headline_owns_up_to_a_budget(void **state)
{
    (void)state;
    measure("--bots 40 --size 30 --behaviour steer --sync broadcast,aoi,predict --budget 400 "
            "--warm-up 0 --ticks 15 --html r.html");
    assert_int_equal(shell_in(folder, "sed '/<h2>/q' r.html"), 0);
    assert_contains(shell_output, "A budget of 400 B/s held these bytes down");
    assert_contains(shell_output, "AOI alone saves 1.0x");

    measure("--bots 40 --size 30 --behaviour idle --sync predict --budget 400 --warm-up 0 "
            "--ticks 5 --html r.html");
    assert_int_equal(shell_in(folder, "sed '/<h2>/q' r.html"), 0);
    assert_contains(shell_output, "never learnt of everyone");
}

static void the_report_stands_alone_and_keeps_the_command_as_text(void **state)
{
    (void)state;
    measure("--bots 16 --size 80 --behaviour steer --sync aoi,predict --warm-up 0 --ticks 5 "
            "--html '<b> r.html'");
    assert_int_equal(shell_in(folder, "cat '<b> r.html'"), 0);
    assert_contains(shell_output, "--html &#39;&#60;b&#62; r.html&#39;</pre>");
    assert_contains(shell_output, "bots, at the same density");
    assert_contains(shell_output, "steer, level 3: within 80 m");
    static const char *const unwanted[] = {"nan", "'inf", "-inf", "src=", "href=", "failed its"};
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        assert_null(strstr(strstr(shell_output, "</style>"), unwanted[i]));
}

static void bad_usage_and_bad_files_exit_2_with_the_cause(void **state)
{
    (void)state;
    write_file("wide.csv", "tick,id,x,y\n0,a,0,0\n1,a,90000,0\n");
    write_file("blind.csv", "tick,id,x,y,radius\n0,a,0,0,0\n1,a,0,0,0\n");
    write_file("instant.csv", "tick,id,x,y\n0,a,0,0\n");
    write_file("clock.csv", "tick,id,x,y\n0,a,0,0\n3600000,a,1,0\n");
    static const char *const rows[][2] = {
        {"bots --behaviour dance", "one of waypoint, steer"},
        {"bots --connect nowhere", "--connect"},
        {"bots --name-prefix ' x'", "--name-prefix"},
        {"bots --write-trace x.csv", "needs --control"},
        {"bandwidth --sync aoi,best", "not \"best\""},
        {"bandwidth --bots 1.5", "whole numbers"},
        {"bandwidth --bots 1,2 --size 9,9,9", "one for each"},
        {"bandwidth --view 80,30", "nearest level out"},
        {"bandwidth --view all --sweep-view 9", "needs radii"},
        {"bandwidth --hold 3", "need a --trace"},
        {"bandwidth --html no/such.html", "cannot write no/such.html"},
        {"bandwidth --map none.json", "none.json"},
        {"bandwidth --trace none.csv", "none.csv"},
        {"bandwidth --trace wide.csv --bots 3", "takes no --bots"},
        {"bandwidth --trace wide.csv", "--scale"},
        {"bandwidth --trace blind.csv", "no client to measure"},
        {"bandwidth --trace instant.csv", "none to measure"},
        {"bandwidth --trace clock.csv", "with --trace-hz"},
        {"bandwidth --data none", "can't open the data folder"},
        {"bandwidth --data . --size 9", "takes no --size"},
        {"bandwidth --journal wide.csv", "wide.csv"},
        {"bandwidth --journal wide.csv --bots 3", "holds the whole run"},
        {"bandwidth --price-per-gb 1", "needs --players"},
        {"capacity --data none", "can't open the data folder"},
        {"capacity --bots 1,2 --monsters 1,2,3", "one for each"},
        {"capacity --aoi best", "not \"best\""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char *command = format_text(SIM "%s", rows[i][0]);
        assert_int_equal(shell_in(folder, command), 2);
        assert_contains(shell_output, rows[i][1]);
        free(command);
    }
}

static void each_command_says_when_the_file_limit_is_too_low(void **state)
{
    (void)state;
    static const char *const commands[] = {"bots --connect 127.0.0.1:0 --count", "bandwidth --bots",
                                           "capacity --bots"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        char *command = format_text("ulimit -n 200 && " SIM "%s 500", commands[i]);
        assert_int_equal(shell_in(folder, command), 1);
        assert_contains(shell_output, "500 bots need 600 open files, and the hard limit is 200");
        free(command);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rung_costs_less_than_the_last_and_a_seed_repeats_to_the_byte),
        cmocka_unit_test(fights_go_the_same_way_in_every_mode),
        cmocka_unit_test(wire_adds_a_header_for_each_frame_and_all_three_counts_agree),
        cmocka_unit_test(clients_that_only_read_are_sent_the_same),
        cmocka_unit_test(views_tolerances_and_sweeps_take_effect),
        cmocka_unit_test(a_budget_is_kept_and_its_price_is_shown),
        cmocka_unit_test(a_written_trace_costs_what_its_run_did),
        cmocka_unit_test(a_sparse_trace_is_shifted_scaled_held_and_walked),
        cmocka_unit_test(ids_of_a_trace_come_go_and_change_kind),
        cmocka_unit_test(batched_sends_fewer_packets_and_keeps_near_entities_as_true),
        cmocka_unit_test(delay_and_loss_add_error_and_change_no_byte),
        cmocka_unit_test(a_walker_is_drawn_behind_by_the_delay_and_the_smoothing),
        cmocka_unit_test(rows_a_few_milliseconds_apart_are_clients_at_once),
        cmocka_unit_test(the_reports_headline_owns_up_to_a_budget),
        cmocka_unit_test(the_report_stands_alone_and_keeps_the_command_as_text),
        cmocka_unit_test(bad_usage_and_bad_files_exit_2_with_the_cause),
        cmocka_unit_test(each_command_says_when_the_file_limit_is_too_low),
    };
    return cmocka_run_group_tests(tests, make_folder, forget_figures);
}
