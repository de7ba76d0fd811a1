#include <common/cli.h>

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <common/log.h>
#include <common/memory.h>
#include <common/output_file.h>

enum {
    MAX_OPTIONS = 62,
    HELP_COLUMN = 26
};

/* getopt's answers, clear of the characters that it also returns. */
enum {
    OPTION_HELP = 256,
    OPTION_VERSION,
    OPTION_FIRST
};

const char RELEASE_VERSION[] = SIGHTLINE_VERSION;

void cli_reject(const char *format, ...)
{
    char reason[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    log_error("%s (see --help)", reason);
    exit(EXIT_BAD_INPUT);
}

static _Noreturn void show_version(void)
{
    printf("%s %s\n", program_invocation_short_name, RELEASE_VERSION);
    exit(EXIT_OK);
}

static void show_option(const struct cli_option *option)
{
    int width = printf("  --%s %s", option->name, option->value_name ? option->value_name : "");
    printf("%*s %s", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", option->help);
    if (option->text && *option->text && **option->text)
        printf(" (default: %s)", *option->text);
    else if (option->count && *option->count)
        printf(" (default: %" PRIu32 ")", *option->count);
    else if (option->seed)
        printf(" (default: %" PRIu64 ")", *option->seed);
    else if (option->number && *option->number > 0)
        printf(" (default: %g)", *option->number);
    putchar('\n');
}

static _Noreturn void show_help(const struct cli_command *command)
{
    printf("Usage: %s\n\n%s\n\nOptions:\n", command->usage, command->summary);
    for (size_t i = 0; i < command->option_count; i++)
        show_option(&command->options[i]);
    show_option(&(struct cli_option){.name = "help", .help = "Show this text"});
    show_option(&(struct cli_option){.name = "version", .help = "Show the version"});
    exit(EXIT_OK);
}

static double parse_number(const struct cli_option *option, const char *text)
{
    char *end;
    double number = strtod(text, &end);
    bool in_range = number >= option->least && number <= option->most;
    if (end == text || *end || !in_range || (option->count && number != floor(number)))
        cli_reject("--%s needs a %snumber from %.10g to %.10g, not \"%s\"", option->name,
                   option->count ? "whole " : "", option->least, option->most, text);
    return number;
}

static uint64_t parse_seed(const struct cli_option *option, const char *text)
{
    char *end;
    errno = 0;
    uint64_t seed = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno)
        cli_reject("--%s needs a whole number from 0 to 2^64 - 1, not \"%s\"", option->name, text);
    return seed;
}

static void set_option(const struct cli_option *option, const char *text)
{
    if (option->flag)
        *option->flag = true;
    else if (option->text)
        *option->text = text;
    else if (option->count)
        *option->count = (uint32_t)parse_number(option, text);
    else if (option->seed)
        *option->seed = parse_seed(option, text);
    else if (option->number)
        *option->number = parse_number(option, text);
}

/* Returns the next option, or -1. getopt is laxer than we want: it takes any unique prefix, which a
 * later option could make ambiguous, and takes the next option for a value that was forgotten. */
static int next_option(int argc, char **argv, const struct option *table)
{
    int found = getopt_long_only(argc, argv, ":h", table, NULL);
    if (found == -1 || found == 'h')
        return found == 'h' ? OPTION_HELP : -1;

    const char *last_word = argv[optind - 1];
    bool value_stands_apart = optarg && optarg == last_word;
    const char *typed = value_stands_apart ? argv[optind - 2] : last_word;
    int typed_length = (int)strcspn(typed, "=");
    if (found == '?' && optopt >= OPTION_HELP)
        cli_reject("%.*s takes no value", typed_length, typed);
    if (found == '?')
        cli_reject("unknown option %s", typed);
    if (found == ':' || (value_stands_apart && strncmp(last_word, "--", 2) == 0))
        cli_reject("%s needs a value", typed);
    const char *name = table[found - OPTION_HELP].name;
    assert(name);
    if (typed[1] != '-' || (size_t)typed_length != 2 + strlen(name))
        cli_reject("unknown option %s; did you mean --%s?", typed, name);
    return found;
}

static void parse_options(const struct cli_command *command, int argc, char **argv)
{
    assert(command->option_count <= MAX_OPTIONS);
    struct option table[MAX_OPTIONS + 3] = {{"help", no_argument, NULL, OPTION_HELP},
                                            {"version", no_argument, NULL, OPTION_VERSION}};
    for (size_t i = 0; i < command->option_count; i++) {
        const struct cli_option *option = &command->options[i];
        table[i + 2] = (struct option){option->name, option->flag ? no_argument : required_argument,
                                       NULL, OPTION_FIRST + (int)i};
    }
    /* Values are set afterwards, so that --help shows the defaults wherever it stands. */
    const char *values[MAX_OPTIONS] = {0};
    optind = 0;
    for (int found; (found = next_option(argc, argv, table)) != -1;) {
        if (found == OPTION_HELP)
            show_help(command);
        if (found == OPTION_VERSION)
            show_version();
        values[found - OPTION_FIRST] = optarg ? optarg : "";
    }
    for (size_t i = 0; i < command->option_count; i++)
        if (values[i])
            set_option(&command->options[i], values[i]);
}

/* NULL unless the option was given a file's name. */
static const char *file_named_by(const struct cli_option *option)
{
    const char *text = option->text ? *option->text : NULL;
    bool takes_file = option->is_output || (text && strstr(option->value_name, "FILE"));
    return takes_file && text && *text && strcmp(text, "-") != 0 ? text : NULL;
}

static void declare_output(const struct cli_command *command, const struct cli_option *output,
                           struct cli_operands operands)
{
    const char *path = file_named_by(output);
    if (!path)
        return;
    for (size_t i = 0; i < command->option_count; i++) {
        const struct cli_option *other = &command->options[i];
        if (other != output && file_named_by(other) && output_is_same_file(path, *other->text))
            cli_reject("--%s and --%s name the same file, %s", output->name, other->name, path);
    }
    for (size_t i = 0; i < operands.count; i++) {
        if (output_is_same_file(path, operands.items[i]))
            cli_reject("--%s would write over the input %s", output->name, operands.items[i]);
    }
    output_declare(output->name, path);
}

struct cli_operands cli_parse(const struct cli_command *command, int argc, char **argv)
{
    parse_options(command, argc, argv);
    struct cli_operands operands = {argv + optind, (size_t)(argc - optind)};
    if (operands.count < command->least_operands)
        cli_reject("too few arguments; usage: %s", command->usage);
    if (operands.count > command->most_operands)
        cli_reject("unexpected argument \"%s\"", operands.items[command->most_operands]);
    for (size_t i = 0; i < command->option_count; i++) {
        if (command->options[i].is_output)
            declare_output(command, &command->options[i], operands);
    }
    return operands;
}

int cli_dispatch(const char *summary, const struct cli_subcommand *subcommands, size_t count,
                 int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, subcommands[i].name) == 0)
            return subcommands[i].run(argc - 1, argv + 1);
    if (strcmp(name, "--version") == 0)
        show_version();
    bool asked = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    if (!asked && *name)
        cli_reject("unknown command \"%s\"", name);

    FILE *stream = asked ? stdout : stderr;
    fprintf(stream, "Usage: %s COMMAND [options]\n\n%s\n\nCommands, each with its own --help:\n",
            program_invocation_short_name, summary);
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "  %-11s %s\n", subcommands[i].name, subcommands[i].summary);
    return asked ? EXIT_OK : EXIT_BAD_INPUT;
}

size_t cli_parse_numbers(const char *option_name, const char *text, double least, double most,
                         double *numbers, size_t capacity)
{
    const struct cli_option option = {.name = option_name, .least = least, .most = most};
    char *copy = copy_text(text), *rest = copy;
    size_t count = 0;
    for (const char *item; (item = strsep(&rest, ","));) {
        if (count == capacity)
            cli_reject("--%s takes at most %zu values", option_name, capacity);
        numbers[count++] = parse_number(&option, item);
    }
    free(copy);
    return count;
}

size_t cli_parse_choice(const char *option_name, const char *text, const char *const *choices,
                        size_t count)
{
    char listed[512] = "";
    for (size_t i = 0; i < count; i++) {
        if (strcmp(text, choices[i]) == 0)
            return i;
        size_t used = strlen(listed);
        snprintf(listed + used, sizeof listed - used, "%s%s", i ? ", " : "", choices[i]);
    }
    cli_reject("--%s needs one of %s, not \"%s\"", option_name, listed, text);
}
