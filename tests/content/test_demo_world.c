#include "folder.h"

#include <unistd.h>

#include <common/array.h>

static const struct content *load_demo_world(void)
{
    assert_int_equal(chdir(SOURCE_DIR "/data"), 0);
    return load_content(NULL);
}

static void it_loads_without_a_warning(void **state)
{
    (void)state;
    const struct content *content = load_demo_world();
    assert_string_equal(last_report(), "");
    json_t *summary = content_summary_json(content);
    const char *town, *skill;
    double width_m, blocked, range_m;
    int monsters, npcs;
    assert_int_equal(json_unpack(summary, "{s[{ss sF sF si si}] s[{ss sF}]}", "scenes", "name",
                                 &town, "width_m", &width_m, "blocked_fraction", &blocked,
                                 "monsters", &monsters, "npcs", &npcs, "skills", "name", &skill,
                                 "range", &range_m),
                     0);
    assert_string_equal(town, "town");
    assert_string_equal(skill, "slash");
    assert_near(width_m, content->scenes[0].ground.width_m, 0);
    assert_near(range_m, content->skills[0].range_m, 0);
    assert_true(blocked > 0 && blocked < 1 && monsters > 0 && npcs > 0);
    json_decref(summary);
}

/* Blocks all that can be walked to from the first free cell. */
static void flood(uint8_t *cells, size_t columns, size_t count)
{
    size_t *waiting = NULL;
    arrput(waiting, (size_t)((uint8_t *)memchr(cells, 0, count) - cells));
    while (arrlenu(waiting)) {
        size_t cell = arrpop(waiting);
        size_t neighbours[] = {cell - columns, cell + columns, cell % columns ? cell - 1 : cell,
                               (cell + 1) % columns ? cell + 1 : cell};
        for (size_t i = 0; i < COUNT_OF(neighbours); i++) {
            if (neighbours[i] < count && !cells[neighbours[i]]) {
                cells[neighbours[i]] = 1;
                arrput(waiting, neighbours[i]);
            }
        }
    }
    arrfree(waiting);
}

static void nobody_can_be_shut_in(void **state)
{
    (void)state;
    const struct content *content = load_demo_world();
    for (size_t i = 0; i < content->scene_count; i++) {
        const struct scene_plan *scene = &content->scenes[i];
        size_t count = (size_t)scene->ground.columns * scene->ground.rows;
        uint8_t *cells = copy_bytes(scene->ground.blocked, count);
        flood(cells, scene->ground.columns, count);
        assert_null(memchr(cells, 0, count));
        assert_true(scene->portal_count > 0);
        free(cells);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(it_loads_without_a_warning),
        IN_FOLDER(nobody_can_be_shut_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
