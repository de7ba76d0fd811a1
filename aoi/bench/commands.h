/* The subcommands of aoi_bench. Each returns the exit status. */
#pragma once

int run_command(int argc, char **argv);
int trace_command(int argc, char **argv);
int shapes_command(int argc, char **argv);
