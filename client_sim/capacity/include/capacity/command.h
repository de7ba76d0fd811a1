/* `client_sim capacity`: loads a server of its own with bots and monsters in real time,
 * and reports whether it held its tick rate, at what cost, and where the time went. */
#pragma once

int capacity_command(int argc, char **argv);
