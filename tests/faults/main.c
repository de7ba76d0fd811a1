#include <common/cli.h>
#include <common/memory.h>
#include <common/process.h>

#include "checks.h"

int main(int argc, char **argv)
{
    static const struct cli_subcommand CHECKS[] = {
        {"cluster", "Kill, pause and cut off a cluster's nodes and services", check_cluster},
        {"cluster-cost", "Measure a cluster of 2, 4 and 8 nodes", check_cluster_cost},
        {"crash", "Kill a loaded server again and again, and see what it kept", check_crashes},
        {"hostile", "Put good bots among clients that never read or send garbage",
         check_hostile_clients},
        {"pause", "Stop the server for a while under clients that keep sending", check_pause},
        {"tokens", "Time the tick in a storm of logins with tokens", check_token_storm},
        {"soak", "Watch memory and descriptors while players come and go", check_soak},
    };
    process_raise_descriptor_limit();
    return cli_dispatch("Checks how scene_server bears faults, on a server of its own on loopback.",
                        CHECKS, COUNT_OF(CHECKS), argc, argv);
}
