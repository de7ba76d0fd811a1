/* client_sim: headless clients for a scene server, as bots, scenarios and labs. */
#include <bandwidth/command.h>
#include <bots/command.h>
#include <capacity/command.h>
#include <common/cli.h>
#include <common/memory.h>
#include <scenario/scenario.h>

static const struct cli_subcommand COMMANDS[] = {
    {"bots", "play on a running server, and check all that it sends", bots_command},
    {"scenario", "test skills and broadcasts from scenario files", scenario_command},
    {"bandwidth", "measure what each sync mode costs and saves", bandwidth_command},
    {"capacity", "measure how many bots and monsters a server holds", capacity_command},
};

int main(int argc, char **argv)
{
    return cli_dispatch("Drives a scene server with simulated players over real sockets.", COMMANDS,
                        COUNT_OF(COMMANDS), argc, argv);
}
