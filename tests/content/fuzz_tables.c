/* The four content tables, from raw bytes to the summary. */
#include "fuzzing.h"

#include <assert.h>

#include <common/memory.h>

#include "loader.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct input input = {bytes, size};
    struct loader *loader = loader_start(nowhere());
    struct catalogue *tables[] = {&loader->skills, &loader->monsters, &loader->npcs,
                                  &loader->scene_rows};
    for (size_t i = 0; i < COUNT_OF(tables) && input.size; i++) {
        struct text_file file;
        struct failure failure;
        if (!take_file(&input, "table.csv", &file, &failure))
            continue;
        catalogue_read(tables[i], loader, &file);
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
