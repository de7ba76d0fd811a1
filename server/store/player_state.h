/* A player's saved state as the columns of its row. Properties and statuses are JSON text, so that
 * a save is one UPDATE and an operator can read them with SQL. */
#pragma once

#include <proto/command.pb-c.h>

#include <store/sql.h>

#define STATE_COLUMNS                                                                              \
    "scene, x, y, heading, hp, look, guild, properties, statuses, way_back_scene, way_back_x, "    \
    "way_back_y"

enum state_column {
    STATE_SCENE,
    STATE_X,
    STATE_Y,
    STATE_HEADING,
    STATE_HP,
    STATE_LOOK,
    STATE_GUILD,
    STATE_PROPERTIES,
    STATE_STATUSES,
    STATE_WAY_BACK_SCENE,
    STATE_WAY_BACK_X,
    STATE_WAY_BACK_Y,
    STATE_COLUMN_COUNT
};

/* The values point into the record, and into text that player_state_free_columns() frees. */
void player_state_to_columns(const Sl__PlayerRecord *player, struct sql_value *columns);
void player_state_free_columns(struct sql_value *columns);

/* Allocates each part as protobuf-c's unpacking would. False if the JSON is not what we write. */
bool player_state_from_columns(const struct sql_value *columns, Sl__PlayerRecord *player);
