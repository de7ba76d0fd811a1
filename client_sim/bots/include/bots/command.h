/* `client_sim bots`: plays against a running server in real time,
 * and reports who connected and what they were sent. */
#pragma once

int bots_command(int argc, char **argv);
