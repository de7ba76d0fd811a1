/* Command lines from a table of options, with --help and --version for every command. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What --version shows. */
extern const char RELEASE_VERSION[];

enum exit_status {
    EXIT_OK = 0,
    EXIT_RUN_FAILED = 1,
    EXIT_BAD_INPUT = 2,
};

/* Set exactly one target. What it holds before parsing is the default, which --help shows. */
struct cli_option {
    const char *name;       /* without the dashes */
    const char *value_name; /* such as "FILE"; NULL for a flag */
    const char *help;
    bool *flag;
    const char **text; /* points into argv */
    uint32_t *count;
    uint64_t *seed;
    double *number;
    double least, most; /* for a count or a number */
    bool is_output;     /* a file that is written, so no other argument or input may be that file */
};

struct cli_command {
    const char *usage;   /* such as "client_sim scenario FILE... [options]" */
    const char *summary; /* may have several lines */
    const struct cli_option *options;
    size_t option_count;
    size_t least_operands, most_operands;
};

struct cli_operands {
    char **items; /* points into argv */
    size_t count;
};

/* Fills the options' targets. Exits by itself after --help or --version, and on bad usage. */
struct cli_operands cli_parse(const struct cli_command *command, int argc, char **argv);

struct cli_subcommand {
    const char *name;
    const char *summary;
    int (*run)(int argc, char **argv); /* argv[0] is its name; returns the exit status */
};

/* Runs the subcommand that argv[1] names, and returns its exit status. */
int cli_dispatch(const char *summary, const struct cli_subcommand *subcommands, size_t count,
                 int argc, char **argv);

/* Says what is wrong with the command line, and exits with EXIT_BAD_INPUT. */
_Noreturn void cli_reject(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Reads an option's list, such as "30,60,80", and returns its length. Rejects a bad one. */
size_t cli_parse_numbers(const char *option_name, const char *text, double least, double most,
                         double *numbers, size_t capacity);

/* Returns where `text` stands among `choices`. Rejects anything else, and names them. */
size_t cli_parse_choice(const char *option_name, const char *text, const char *const *choices,
                        size_t count);
