#include "loader.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include <common/output_file.h>

#include "fingerprint.h"
#include "placement.h"
#include "scripts.h"

enum {
    MAX_PROBLEMS_SHOWN = 1000
};

/* Windows and macOS take Skills.CSV for skills.csv, so this does too. NULL when there is none. */
static char *find_table(const struct files *files, char **names, const char *file_name)
{
    char *path = format_text("%s/%s", files->folder, file_name);
    if (files_has(files, path))
        return path;
    free(path);
    for (size_t i = 0; i < arrlenu(names); i++) {
        if (strcasecmp(names[i], file_name) == 0)
            return format_text("%s/%s", files->folder, names[i]);
    }
    return NULL;
}

/* Spreadsheets save as "skills.xlsx", "skills.txt" or "Game - skills.csv". */
static void warn_of_namesakes(struct loader *loader, char **names, const char *file_name)
{
    char *stem = format_text("%.*s", (int)strcspn(file_name, "."), file_name);
    for (size_t i = 0; i < arrlenu(names); i++) {
        if (!strcasestr(names[i], stem))
            continue;
        char *path = format_text("%s/%s", loader->files.folder, names[i]);
        report_warning(&loader->problems, (struct place){.file = path},
                       "this is not read; if it holds the table, save it as %s", file_name);
        free(path);
    }
    free(stem);
}

void loader_read_table(struct loader *loader, struct catalogue *catalogue,
                       const struct text_file *file)
{
    struct reading context = {&loader->tables, &loader->pool, .problems = &loader->problems};
    catalogue_read(catalogue, file, context, !loader->has_first_rules);
}

static void load_table_at(struct loader *loader, struct catalogue *catalogue, const char *path)
{
    struct text_file file;
    struct failure failure;
    if (files_read(&loader->files, &file, path, (size_t)MAX_TABLE_FILE_MIB << 20, &failure)) {
        loader_read_table(loader, catalogue, &file);
    } else if (catalogue->layout->is_late && output_check_input(path, &failure)) {
        report_ignored(&loader->problems, (struct place){0}, "%s; ignoring the table",
                       failure.text);
    } else {
        report_problem(&loader->problems, (struct place){0}, "%s", failure.text);
        catalogue->unreadable = true;
    }
    text_file_free(&file);
}

/* Returns whether the folder has that table. */
static bool load_table(struct loader *loader, struct catalogue *catalogue)
{
    if (catalogue->layout->is_late && loader->has_first_rules)
        return false;
    char **names = files_list(&loader->files, loader->files.folder);
    char *path = find_table(&loader->files, names, catalogue->layout->file_name);
    bool exists = path;
    if (exists)
        load_table_at(loader, catalogue, path);
    else
        warn_of_namesakes(loader, names, catalogue->layout->file_name);
    files_free_list(names);
    free(path);
    return exists;
}

static struct map *load_map(struct loader *loader, const char *path)
{
    return map_load(&loader->files, path, loader->has_first_walls, &loader->problems);
}

static void load_scene_rows(struct loader *loader)
{
    struct place place = {.file = loader->files.folder};
    if (!load_table(loader, &loader->tables.scenes))
        report_problem(&loader->problems, place, "the data folder has no scenes.csv");
    else if (!loader->tables.scenes.count && !loader->tables.scenes.unreadable)
        report_problem(&loader->problems, place, "scenes.csv needs at least one scene");
}

/* In the folder's maps/, or else relative to the folder. */
static struct map *load_map_of(struct loader *loader, const struct scene_row *row)
{
    const char *folder = loader->files.folder;
    char *written = pool_keep(&loader->pool, copy_text(row->map_path));
    for (char *at = written; (at = strchr(at, '\\'));)
        *at = '/';
    const char *paths[] = {
        written[0] == '/' ? written
                          : pool_keep(&loader->pool, format_text("%s/maps/%s", folder, written)),
        pool_keep(&loader->pool, format_text("%s/%s", folder, written)),
    };
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (files_has(&loader->files, paths[i]))
            return load_map(loader, paths[i]);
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
        plan.ground = ground_open(row->width_m, row->height_m, USUAL_CELL_M);
        arrput(parts.spawns, ((struct area){.upper = {row->width_m, row->height_m}}));
    }
    arrput(loader->scenes, plan);
    arrput(loader->parts, parts);
}

static void load_scenes(struct loader *loader)
{
    load_scene_rows(loader);
    const struct scene_row *rows = (const struct scene_row *)loader->tables.scenes.rows;
    for (size_t i = 0; i < loader->tables.scenes.count; i++)
        add_scene(loader, &rows[i], *rows[i].map_path ? load_map_of(loader, &rows[i]) : NULL);
}

/* The file's name without its extension, when that will do as a name. */
static const char *scene_name_for(struct loader *loader, const char *map_path)
{
    const char *file_name = basename(map_path), *extension = strrchr(file_name, '.');
    size_t length = extension ? (size_t)(extension - file_name) : strlen(file_name);
    json_t *as_utf8 = json_stringn(file_name, length);
    bool usable = as_utf8 && length > 0 && length <= MAX_CONTENT_NAME_BYTES;
    json_decref(as_utf8);
    return usable ? pool_keep(&loader->pool, format_text("%.*s", (int)length, file_name)) : "map";
}

void loader_add_lone_map(struct loader *loader, const char *path, struct map *map)
{
    struct scene_row row = {
        {scene_name_for(loader, path), DEFAULT_INDEX, DEFAULT_VIEW, .idle_ms = DEFAULT_IDLE_MS},
        .map_path = path};
    catalogue_add(&loader->tables.scenes, &row);
    loader->lone_map_path = pool_keep(&loader->pool, copy_text(path));
    add_scene(loader, &row, map);
}

static bool check_folder(struct loader *loader)
{
    if (loader->files.is_bundle)
        return true;
    DIR *listing = opendir(loader->files.folder);
    if (!listing)
        return report_problem(&loader->problems, (struct place){.file = loader->files.folder},
                              "can't open the data folder: %s", strerror(errno));
    closedir(listing);
    return true;
}

static void load_everything(struct loader *loader, const char *map_path)
{
    struct tables *tables = &loader->tables;
    struct catalogue *in_order[] = {&tables->properties, &tables->statuses, &tables->skills,
                                    &tables->players,    &tables->monsters, &tables->npcs};
    for (size_t i = 0; i < COUNT_OF(in_order); i++)
        load_table(loader, in_order[i]);
    if (map_path)
        loader_add_lone_map(loader, map_path, load_map(loader, map_path));
    else
        load_scenes(loader);
    if (!loader->has_first_rules)
        loader->scripts = read_scripts(&loader->files, &loader->problems);
}

struct loader *loader_start(FILE *report)
{
    struct loader *loader = allocate_zeroed(1, sizeof *loader);
    loader->problems = (struct problems){report, .limit = MAX_PROBLEMS_SHOWN};
    loader->tables = (struct tables){
        .properties.layout = &property_layout,
        .statuses.layout = &status_layout,
        .skills.layout = &skill_layout,
        .players.layout = &player_layout,
        .monsters.layout = &monster_layout,
        .npcs.layout = &npc_layout,
        .scenes.layout = &scene_layout,
    };
    return loader;
}

struct content *loader_finish(struct loader *loader)
{
    place_markers(loader);
    if (loader->problems.count) {
        content_free(&loader->content);
        return NULL;
    }
    const struct tables *tables = &loader->tables;
    loader->content = (struct content){
        .scenes = loader->scenes,
        .scene_count = arrlenu(loader->scenes),
        .skills = (const struct skill *)tables->skills.rows,
        .skill_count = tables->skills.count,
        .monsters = (const struct monster_type *)tables->monsters.rows,
        .monster_count = tables->monsters.count,
        .npcs = (const struct npc_type *)tables->npcs.rows,
        .npc_count = tables->npcs.count,
        .player = DEFAULT_PLAYER_TYPE,
        .properties = (const struct property *)tables->properties.rows,
        .property_count = tables->properties.count,
        .statuses = (const struct status *)tables->statuses.rows,
        .status_count = tables->statuses.count,
        .scripts = loader->scripts,
        .script_count = arrlenu(loader->scripts),
    };
    if (tables->players.count) {
        loader->content.player = *(const struct player_type *)tables->players.rows;
        loader->content.player.is_declared = true;
    }
    content_set_fingerprints(loader);
    return &loader->content;
}

static struct content *load(const struct content_options *options, bool has_first_walls,
                            FILE *report)
{
    const struct content_bundle *bundle = options->bundle;
    const char *folder = bundle ? bundle->data_folder : options->data_folder;
    struct loader *loader = loader_start(report);
    loader->problems.is_strict = options->is_strict;
    loader->has_first_rules = options->rules_version == 1;
    loader->has_first_walls = has_first_walls;
    loader->files.folder = pool_keep(&loader->pool, copy_text(folder));
    loader->files.keeps_copies = options->keeps_files;
    if (bundle)
        files_open_bundle(&loader->files, bundle);
    if (check_folder(loader))
        load_everything(loader, bundle ? bundle->map_path : options->map_path);
    return loader_finish(loader);
}

/* A map may come through a pipe. */
static bool can_be_read_again(const struct content_options *options)
{
    struct stat status;
    return options->bundle || !options->map_path ||
           (stat(options->map_path, &status) == 0 && S_ISREG(status.st_mode));
}

/* More tiles block now than in the first release. A folder that this alone would break, say with a
 * spawn under a big house, keeps its old walls. */
struct content *content_open(const struct content_options *options, FILE *report)
{
    if (options->rules_version == 1 || options->is_strict)
        return load(options, options->rules_version == 1, report);
    char *said = NULL;
    size_t size;
    FILE *held = open_memstream(&said, &size);
    if (!held)
        abort_out_of_memory();
    struct content *content = load(options, false, held);
    fclose(held);
    if (!content && can_be_read_again(options) && (content = load(options, true, NULL)))
        fputs("warning: big tiles block only their own square, and only the tile property "
              "\"collides\" counts, until what follows is mended\n",
              report);
    fputs(said, report);
    free(said);
    return content;
}

struct content *content_load(const char *data_folder, const char *map_path, FILE *report)
{
    return content_open(&(struct content_options){data_folder, .map_path = map_path}, report);
}

struct content_bundle content_bundle(const struct content *content)
{
    const struct loader *loader = loader_of(content);
    return (struct content_bundle){loader->files.folder, loader->lone_map_path,
                                   loader->files.copies, arrlenu(loader->files.copies)};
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
    struct tables *tables = &loader->tables;
    struct catalogue *all[] = {&tables->properties, &tables->statuses, &tables->skills,
                               &tables->players,    &tables->monsters, &tables->npcs,
                               &tables->scenes};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        catalogue_free(all[i]);
    files_free(&loader->files);
    pool_free(&loader->pool);
    arrfree(loader->scenes);
    arrfree(loader->parts);
    content_free_scripts(loader->scripts);
    free(loader);
}
