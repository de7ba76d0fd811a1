/* These read only the plain data, so they also work on content that a program filled in itself. */
#include <content/content.h>

#include <string.h>

#include <common/spelling.h>

/* Each row's first field is its name. */
static const void *find_row(const void *rows, size_t count, size_t row_bytes, const char *name)
{
    /* Folding is slow, and most names come from the content itself, as a saved scene's does. */
    for (size_t i = 0; i < count; i++) {
        const char *const *row = (const void *)((const char *)rows + i * row_bytes);
        if (strcmp(*row, name) == 0)
            return row;
    }
    for (size_t i = 0; i < count && *name; i++) {
        const char *const *row = (const void *)((const char *)rows + i * row_bytes);
        if (spelling_is_same(*row, name))
            return row;
    }
    return NULL;
}

const struct scene_plan *content_find_scene(const struct content *content, const char *name)
{
    return find_row(content->scenes, content->scene_count, sizeof *content->scenes, name);
}

const struct skill *content_find_skill(const struct content *content, const char *name)
{
    return find_row(content->skills, content->skill_count, sizeof *content->skills, name);
}

const struct monster_type *content_find_monster(const struct content *content, const char *name)
{
    return find_row(content->monsters, content->monster_count, sizeof *content->monsters, name);
}

const struct npc_type *content_find_npc(const struct content *content, const char *name)
{
    return find_row(content->npcs, content->npc_count, sizeof *content->npcs, name);
}

const struct property *content_find_property(const struct content *content, const char *name)
{
    return find_row(content->properties, content->property_count, sizeof *content->properties,
                    name);
}

const struct status *content_find_status(const struct content *content, const char *name)
{
    return find_row(content->statuses, content->status_count, sizeof *content->statuses, name);
}
