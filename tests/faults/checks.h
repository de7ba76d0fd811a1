/* The subcommands of fault_check. Each starts its own server, and returns the exit status. */
#pragma once

int check_cluster(int argc, char **argv);
int check_cluster_cost(int argc, char **argv);
int check_crashes(int argc, char **argv);
int check_hostile_clients(int argc, char **argv);
int check_pause(int argc, char **argv);
int check_soak(int argc, char **argv);
int check_token_storm(int argc, char **argv);
