/* Players who always walk east and keep changing guilds, and who remember what the server told
 * them. As x only grows, a saved position shows its age. */
#pragma once

#include <sqlite3.h>

#include "rig.h"

struct crash_players;

struct crash_findings {
    uint64_t accounts, guild_changes; /* that the server acknowledged */
    uint64_t lost_accounts, lost_guild_changes;
    uint64_t positions, dropped_players;
    double oldest_position_s;
};

struct crash_players *crash_players_create(uint32_t count, uint64_t seed);
void crash_players_destroy(struct crash_players *players);

/* Logs everyone in, and plays for this long while newcomers keep arriving. */
void crash_players_play(struct crash_players *players, struct rig *rig, double seconds);

/* Once the server has ended: reads what it had still sent. */
void crash_players_hear_out(struct crash_players *players);

/* Compares the database with what they were told, and with where they last were. Then it
 * forgets the newcomers. */
void crash_players_audit(struct crash_players *players, sqlite3 *sqlite,
                         struct crash_findings *findings);
