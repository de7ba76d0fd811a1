#include <common/cli.h>
#include <common/memory.h>

#include "commands.h"

int main(int argc, char **argv)
{
    static const struct cli_subcommand subcommands[] = {
        {"run", "Time the standard workloads", run_command},
        {"shapes", "Search random worlds for one on which grid is slow", shapes_command},
        {"trace", "Replay your own movement log", trace_command},
    };
    return cli_dispatch("Measures the AOI library's indexes.", subcommands, COUNT_OF(subcommands),
                        argc, argv);
}
