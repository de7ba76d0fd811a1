/* The statements on the tables `nodes` and `scenes`. Leases are judged by the database's clock. */
#pragma once

#include <store/sql.h>

#include "node_view.h"

/* What a node says about itself when it joins. */
struct node_entry {
    const char *name;
    const char *preferred_scenes; /* their names as in the content, with commas between */
    struct node_address address;
    uint64_t tables_hash, scripts_hash;
    uint32_t lease_s;
};

/* What it says at each renewal. */
struct node_report {
    uint32_t player_count;
    uint8_t *occupied_scenes; /* 1 or 0 for each scene */
    bool is_draining;
    uint64_t scripts_hash;
};

enum join_outcome {
    JOIN_DONE,
    JOIN_NAME_IN_USE,
    JOIN_REFUSED,
};

/* Adds the connection's node. With JOIN_NAME_IN_USE, `lease_end_ms` is that of the node that has
 * the name, which moves on if it is alive. */
enum join_outcome node_table_join(struct sql *sql, const struct node_entry *entry,
                                  int64_t *lease_end_ms, struct failure *failure);

/* ---- Each of these is part of a batch ---- */

/* False if the node has been removed, or the batch has failed. */
bool node_table_renew(struct sql *sql, uint32_t lease_s, size_t scene_count,
                      struct node_report report);

/* Frees their scenes and their players too. */
void node_table_remove_expired(struct sql *sql);
void node_table_leave(struct sql *sql);

struct node_view *node_table_read(struct sql *sql, const struct content *content);

/* Does nothing unless the scene is free, or is this node's. */
void node_table_place_scene(struct sql *sql, const char *scene_name, int64_t node_id);
