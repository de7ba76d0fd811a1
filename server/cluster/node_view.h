/* The cluster as one reading of the database found it. */
#pragma once

#include <cluster/options.h>
#include <proto/text.h>

struct node {
    int64_t id;
    char name[MAX_NAME_BYTES + 1];
    struct node_address address;
    bool *prefers;     /* for each scene; NULL when it has no preference */
    uint8_t *occupied; /* for each scene, whether it has players there or in a copy of it */
    uint32_t player_count;
    bool is_draining;
    bool is_settled;  /* it has been there for a whole lease */
    bool has_expired; /* its lease has ended, and nobody has removed it yet */
};

struct node_view {
    uint64_t read_at_ns; /* when the reading began */
    struct node *nodes;  /* a growable array, oldest first */
    int64_t *host_ids;   /* for each scene; 0 for none, as with any instanced one */
    size_t scene_count;
    bool is_our_doing; /* this node has just placed scenes */
};

struct node_view *node_view_create(size_t scene_count);

/* Takes NULL too. */
void node_view_free(struct node_view *view);

/* NULL when there is no such node. */
struct node *node_view_find(const struct node_view *view, int64_t node_id);

size_t node_view_count_hosted(const struct node_view *view, int64_t node_id);
