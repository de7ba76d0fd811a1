/* The content tables, from raw bytes to the summary. */
#include "fuzzing.h"

#include <assert.h>

#include <common/memory.h>

#include "loader.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct input input = {bytes, size};
    struct loader *loader = loader_start(nowhere());
    struct tables *all = &loader->tables;
    struct catalogue *tables[] = {&all->properties, &all->statuses, &all->skills, &all->players,
                                  &all->monsters,   &all->npcs,     &all->scenes};
    for (size_t i = 0; i < COUNT_OF(tables) && input.size; i++) {
        struct text_file file;
        struct failure failure;
        if (!take_file(&input, "table.csv", &file, &failure))
            continue;
        loader_read_table(loader, tables[i], &file);
        text_file_free(&file);
    }

    struct content *content = loader_finish(loader);
    if (!content)
        return 0;
    for (size_t i = 0; i < content->skill_count; i++)
        assert(content_find_skill(content, content->skills[i].name) == &content->skills[i]);
    json_t *summary = content_summary_json(content);
    assert(json_array_size(json_object_get(summary, "monsters")) == content->monster_count);
    json_decref(summary);
    content_free(content);
    return 0;
}
