#include "loader.h"

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

#include <common/array.h>

#include "ground_area.h"

enum {
    MAX_PROBLEMS_SHOWN = 1000
};

void *loader_keep(struct loader *loader, void *memory)
{
    arrput(loader->allocations, memory);
    return memory;
}

/* Windows and macOS take Skills.CSV for skills.csv, so this does too. NULL when there is none. */
static char *find_table(const char *folder, const char *file_name)
{
    char *path = format_text("%s/%s", folder, file_name);
    if (access(path, F_OK) == 0)
        return path;
    free(path);
    path = NULL;
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && !path && (entry = readdir(listing));) {
        if (strcasecmp(entry->d_name, file_name) == 0)
            path = format_text("%s/%s", folder, entry->d_name);
    }
    if (listing)
        closedir(listing);
    return path;
}

/* Spreadsheets save as "skills.xlsx", "skills.txt" or "Game - skills.csv". */
static void warn_of_namesakes(const char *folder, const char *file_name, struct problems *problems)
{
    char *stem = format_text("%.*s", (int)strcspn(file_name, "."), file_name);
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (entry->d_type == DT_DIR || !strcasestr(entry->d_name, stem))
            continue;
        char *path = format_text("%s/%s", folder, entry->d_name);
        report_warning(problems, (struct place){.file = path},
                       "this is not read; if it holds the table, save it as %s", file_name);
        free(path);
    }
    if (listing)
        closedir(listing);
    free(stem);
}

/* Returns whether the folder has that table. */
static bool load_table(struct loader *loader, struct catalogue *catalogue, const char *folder)
{
    char *path = find_table(folder, catalogue->layout->file_name);
    if (!path) {
        warn_of_namesakes(folder, catalogue->layout->file_name, &loader->problems);
        return false;
    }
    struct text_file file;
    if (text_file_read_or_report(&file, path, (size_t)MAX_TABLE_FILE_MIB << 20, &loader->problems))
        catalogue_read(catalogue, loader, &file);
    else
        catalogue->unreadable = true;
    text_file_free(&file);
    free(path);
    return true;
}

static void load_scene_rows(struct loader *loader, const char *folder)
{
    struct place place = {.file = folder};
    if (!load_table(loader, &loader->scene_rows, folder))
        report_problem(&loader->problems, place, "the data folder has no scenes.csv");
    else if (!loader->scene_rows.count && !loader->scene_rows.unreadable)
        report_problem(&loader->problems, place, "scenes.csv needs at least one scene");
}

/* In the folder's maps/, or else relative to the folder. */
static struct map *load_map_of(struct loader *loader, const struct scene_row *row,
                               const char *folder)
{
    char *written = loader_keep(loader, copy_text(row->map_path));
    for (char *at = written; (at = strchr(at, '\\'));)
        *at = '/';
    const char *paths[] = {
        written[0] == '/' ? written
                          : loader_keep(loader, format_text("%s/maps/%s", folder, written)),
        loader_keep(loader, format_text("%s/%s", folder, written)),
    };
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (access(paths[i], F_OK) == 0)
            return map_load(paths[i], &loader->problems);
    }
    report_problem(&loader->problems, row->map_place, "there is no map \"%s\" in %s or its maps/",
                   written, folder);
    return NULL;
}

static void add_scene(struct loader *loader, const struct scene_row *row, struct map *map)
{
    struct scene_plan plan = row->plan;
    struct scene_parts parts = {.map = map};
    if (map) {
        plan.ground = map->ground;
    } else if (!*row->map_path) {
        plan.ground = ground_open(row->width_m, row->height_m, COARSEST_CELL_M);
        arrput(parts.spawns, ((struct area){.upper = {row->width_m, row->height_m}}));
    }
    arrput(loader->scenes, plan);
    arrput(loader->parts, parts);
}

static void load_scenes(struct loader *loader, const char *folder)
{
    load_scene_rows(loader, folder);
    const struct scene_row *rows = (const struct scene_row *)loader->scene_rows.rows;
    for (size_t i = 0; i < loader->scene_rows.count; i++)
        add_scene(loader, &rows[i],
                  *rows[i].map_path ? load_map_of(loader, &rows[i], folder) : NULL);
}

/* The file's name without its extension, when that will do as a name. */
static const char *scene_name_for(struct loader *loader, const char *map_path)
{
    const char *file_name = basename(map_path), *extension = strrchr(file_name, '.');
    size_t length = extension ? (size_t)(extension - file_name) : strlen(file_name);
    json_t *as_utf8 = json_stringn(file_name, length);
    bool usable = as_utf8 && length > 0 && length <= MAX_CONTENT_NAME_BYTES;
    json_decref(as_utf8);
    return usable ? loader_keep(loader, format_text("%.*s", (int)length, file_name)) : "map";
}

void loader_add_lone_map(struct loader *loader, const char *path, struct map *map)
{
    struct scene_row row = {default_scene_plan(scene_name_for(loader, path)), .map_path = path};
    catalogue_add(&loader->scene_rows, &row);
    loader->foreign_map = true;
    add_scene(loader, &row, map);
}

static void load_everything(struct loader *loader, const char *folder, const char *map_path)
{
    DIR *listing = opendir(folder);
    if (!listing) {
        report_problem(&loader->problems, (struct place){.file = folder},
                       "can't open the data folder: %s", strerror(errno));
        return;
    }
    closedir(listing);
    load_table(loader, &loader->skills, folder);
    load_table(loader, &loader->monsters, folder);
    load_table(loader, &loader->npcs, folder);
    if (map_path)
        loader_add_lone_map(loader, map_path, map_load(map_path, &loader->problems));
    else
        load_scenes(loader, folder);
}

struct loader *loader_start(FILE *report)
{
    struct loader *loader = allocate_zeroed(1, sizeof *loader);
    loader->problems = (struct problems){report, .limit = MAX_PROBLEMS_SHOWN};
    loader->skills.layout = &skill_layout;
    loader->monsters.layout = &monster_layout;
    loader->npcs.layout = &npc_layout;
    loader->scene_rows.layout = &scene_layout;
    return loader;
}

struct content *loader_finish(struct loader *loader)
{
    place_markers(loader);
    if (loader->problems.count) {
        content_free(&loader->content);
        return NULL;
    }
    loader->content = (struct content){
        .scenes = loader->scenes,
        .scene_count = arrlenu(loader->scenes),
        .skills = (const struct skill *)loader->skills.rows,
        .skill_count = loader->skills.count,
        .monsters = (const struct monster_type *)loader->monsters.rows,
        .monster_count = loader->monsters.count,
        .npcs = (const struct npc_type *)loader->npcs.rows,
        .npc_count = loader->npcs.count,
        .player = DEFAULT_PLAYER_TYPE,
    };
    loader->content.fingerprint = content_fingerprint(loader);
    return &loader->content;
}

struct content *content_load(const char *data_folder, const char *map_path, FILE *report)
{
    struct loader *loader = loader_start(report);
    load_everything(loader, data_folder, map_path);
    return loader_finish(loader);
}

void content_free(struct content *content)
{
    struct loader *loader = (struct loader *)content;
    if (!loader)
        return;
    for (size_t i = 0; i < arrlenu(loader->parts); i++) {
        struct scene_parts *parts = &loader->parts[i];
        map_free(parts->map);
        arrfree(parts->spawns);
        arrfree(parts->camps);
        arrfree(parts->npcs);
        arrfree(parts->portals);
    }
    for (size_t i = 0; i < arrlenu(loader->allocations); i++)
        free(loader->allocations[i]);
    catalogue_free(&loader->skills);
    catalogue_free(&loader->monsters);
    catalogue_free(&loader->npcs);
    catalogue_free(&loader->scene_rows);
    arrfree(loader->scenes);
    arrfree(loader->parts);
    arrfree(loader->allocations);
    free(loader);
}
