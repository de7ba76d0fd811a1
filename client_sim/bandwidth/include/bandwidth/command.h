/* `client_sim bandwidth`: plays the same movement under each sync mode, in lock-step,
 * and reports what the clients read from their sockets and how far off their mirrors were. */
#pragma once

int bandwidth_command(int argc, char **argv);
