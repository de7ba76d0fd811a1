#include "node_view.h"

#include <common/array.h>

struct node_view *node_view_create(size_t scene_count)
{
    struct node_view view = {.host_ids = allocate_zeroed(scene_count, sizeof *view.host_ids),
                             .scene_count = scene_count};
    return copy_bytes(&view, sizeof view);
}

void node_view_free(struct node_view *view)
{
    if (!view)
        return;
    for (size_t i = 0; i < arrlenu(view->nodes); i++) {
        free(view->nodes[i].prefers);
        free(view->nodes[i].occupied);
    }
    arrfree(view->nodes);
    free(view->host_ids);
    free(view);
}

struct node *node_view_find(const struct node_view *view, int64_t node_id)
{
    for (size_t i = 0; i < arrlenu(view->nodes); i++)
        if (view->nodes[i].id == node_id)
            return &view->nodes[i];
    return NULL;
}

size_t node_view_count_hosted(const struct node_view *view, int64_t node_id)
{
    size_t count = 0;
    for (size_t i = 0; i < view->scene_count; i++)
        count += view->host_ids[i] == node_id;
    return count;
}
