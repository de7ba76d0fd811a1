/* Parsing exits on bad usage, so each command line is tried in a child process. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <common/cli.h>
#include <common/memory.h>
#include <testing.h>

#define LINE(...) ((char *[]){"tool", __VA_ARGS__, NULL})

/* Prints what it understood. */
static int run_tool(int argc, char **argv)
{
    const char *path = "", *host = "here", *sizes = "1", *mode = "fast";
    bool check = false;
    uint32_t count = 3;
    uint64_t seed = 1;
    double scale = 1;
    const struct cli_option options[] = {
        {"db", "FILE", "Where to keep it", .text = &path},
        {"host", "NAME", "Whom to ask", .text = &host},
        {"sizes", "N,...", "How large", .text = &sizes},
        {"mode", "MODE", "How", .text = &mode},
        {"check", NULL, "Only look", .flag = &check},
        {"count", "N", "How many", .count = &count, .least = 1, .most = 10},
        {"seed", "N", "Of the dice", .seed = &seed},
        {"scale", "X", "Metres a unit", .number = &scale, .least = -2, .most = 2},
    };
    const struct cli_command command = {"tool [FILE]",     "Does it.", options,
                                        COUNT_OF(options), 0,          1};
    struct cli_operands operands = cli_parse(&command, argc, argv);
    double numbers[2];
    size_t size_count = cli_parse_numbers("sizes", sizes, 0, 9, numbers, COUNT_OF(numbers));
    printf("db=%s check=%d count=%u seed=%llu scale=%g size=%g mode=%zu operand=%s\n", path, check,
           count, (unsigned long long)seed, scale, numbers[size_count - 1],
           cli_parse_choice("mode", mode, (const char *[]){"fast", "slow"}, 2),
           operands.count ? operands.items[0] : "");
    return EXIT_OK;
}

static int run_toolbox(int argc, char **argv)
{
    const struct cli_subcommand tool = {"run", "Runs the tool", run_tool};
    return cli_dispatch("Holds a tool.", &tool, 1, argc, argv);
}

static void assert_outcome(int (*run)(int, char **), char **argv, enum exit_status expected,
                           const char *words)
{
    FILE *output = tmpfile();
    assert_non_null(output);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(output), STDOUT_FILENO);
        dup2(fileno(output), STDERR_FILENO);
        int argc = 0;
        while (argv[argc])
            argc++;
        exit(run(argc, argv));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    char text[4096] = "";
    assert_true(pread(fileno(output), text, sizeof text - 1, 0) > 0);
    fclose(output);
    assert_contains(text, words);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), expected);
}

static void assert_prints(char **argv, const char *words)
{
    assert_outcome(run_tool, argv, EXIT_OK, words);
}

static void assert_rejected(char **argv, const char *words)
{
    assert_outcome(run_tool, argv, EXIT_BAD_INPUT, words);
}

static void values_reach_their_targets(void **state)
{
    (void)state;
    assert_prints(LINE("--db", "a", "in", "--check", "--count=10", "--seed", "18446744073709551615",
                       "--scale", "-1.5", "--sizes", "2,4", "--mode", "slow"),
                  "db=a check=1 count=10 seed=18446744073709551615 scale=-1.5 size=4 mode=1 "
                  "operand=in\n");
    assert_prints(LINE("--db", "first", "--db", "-"), "db=- check=0 count=3 ");
    assert_prints(LINE("--", "--check"), "check=0 count=3 seed=1 scale=1 size=1 mode=0 operand=--");
}

static void help_shows_the_defaults_wherever_it_stands(void **state)
{
    (void)state;
    assert_prints(LINE("--count", "7", "--help"), "How many (default: 3)");
    assert_prints(LINE("-h"), "Usage: tool [FILE]");
    assert_prints(LINE("--version"), "test_cli ");
}

static void bad_values_are_named(void **state)
{
    (void)state;
    char *const counts[] = {"0", "11", "1.5", "nan", "3x", ""};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_rejected(LINE("--count", counts[i]), "--count needs a whole number from 1 to 10");
    assert_rejected(LINE("--seed", "-1"), "--seed needs");
    assert_rejected(LINE("--seed", "18446744073709551616"), "--seed needs");
    assert_rejected(LINE("--sizes", "1,"), "--sizes needs a number");
    assert_rejected(LINE("--sizes", "1,2,3"), "at most 2");
    assert_rejected(LINE("--mode", "Fast"), "one of fast, slow, not \"Fast\"");
    assert_rejected(LINE("one", "two"), "unexpected argument \"two\"");
    assert_rejected(LINE("--check=no"), "--check takes no value");
}

static void forgotten_value_does_not_swallow_the_next_option(void **state)
{
    (void)state;
    assert_rejected(LINE("--db"), "--db needs a value");
    assert_rejected(LINE("--db", "--check"), "--db needs a value");
    assert_prints(LINE("--db=--check"), "db=--check check=0");
}

static void option_must_be_spelled_in_full(void **state)
{
    (void)state;
    assert_rejected(LINE("--colour"), "unknown option --colour");
    assert_rejected(LINE("-xyz"), "unknown option -xyz");
    assert_rejected(LINE("--cou", "2"), "unknown option --cou; did you mean --count?");
    assert_rejected(LINE("--vers"), "did you mean --version?");
    assert_rejected(LINE("-db", "a"), "unknown option -db; did you mean --db?");
    assert_rejected(LINE("-host", "a"), "unknown option -host; did you mean --host?");
}

static void subcommand_gets_the_rest_of_the_line(void **state)
{
    (void)state;
    assert_outcome(run_toolbox, LINE("run", "--count", "5"), EXIT_OK, "count=5");
    assert_outcome(run_toolbox, LINE("--help"), EXIT_OK, "Runs the tool");
    assert_outcome(run_toolbox, LINE("walk"), EXIT_BAD_INPUT, "unknown command \"walk\"");
    assert_outcome(run_toolbox, LINE(NULL), EXIT_BAD_INPUT, "Usage:");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_reach_their_targets),
        cmocka_unit_test(help_shows_the_defaults_wherever_it_stands),
        cmocka_unit_test(bad_values_are_named),
        cmocka_unit_test(forgotten_value_does_not_swallow_the_next_option),
        cmocka_unit_test(option_must_be_spelled_in_full),
        cmocka_unit_test(subcommand_gets_the_rest_of_the_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
