#include "map_tilesets.h"

#include <common/array.h>
#include <common/spelling.h>

#include "tile_data.h"
#include "tiled_file.h"

/* Relative to the file that names it, and perhaps written on Windows. */
static char *resolve_path(const char *from_file, const char *written)
{
    const char *last_slash = strrchr(from_file, '/');
    int folder_length = last_slash && written[0] != '/' ? (int)(last_slash + 1 - from_file) : 0;
    char *path = format_text("%.*s%s", folder_length, from_file, written);
    for (char *at = path + folder_length; (at = strchr(at, '\\'));)
        *at = '/';
    return path;
}

static json_t *parse_linked_file(struct map_reader *reader, const char *path, struct place from)
{
    struct text_file file;
    struct failure failure;
    if (!reader->source.read_file(reader->source.context, &file, path, &failure)) {
        report_problem(reader->problems, from,
                       "a file that this needs can't be read (%s); put it in place, or embed it "
                       "in the map",
                       failure.text);
        return NULL;
    }
    json_t *root = NULL;
    reader->linked_bytes += file.size;
    if (reader->linked_bytes > (size_t)MAX_LINKED_MIB << 20)
        report_problem(reader->problems, from,
                       "the tilesets and templates are larger than the limit of %d MiB in all",
                       MAX_LINKED_MIB);
    else
        root = tiled_parse(&file, &reader->value_count, reader->problems);
    text_file_free(&file);
    return root;
}

struct node follow_link(struct map_reader *reader, struct node from, const char *key)
{
    struct linked_file link = {.path = resolve_path(from.file, node_text(from, key))};
    for (size_t i = 0; i < arrlenu(reader->linked_files); i++) {
        struct linked_file known = reader->linked_files[i];
        if (strcmp(known.path, link.path) == 0) {
            free(link.path);
            return (struct node){known.root, known.path};
        }
    }
    if (arrlenu(reader->linked_files) == MAX_LINKED_FILES) {
        free(link.path);
        report_problem(reader->problems, node_place(from),
                       "the map names more than the limit of %d other files", MAX_LINKED_FILES);
        return (struct node){0};
    }
    link.root = parse_linked_file(reader, link.path, node_place(from));
    arrput(reader->linked_files, link);
    return (struct node){link.root, link.path};
}

uint32_t read_tile_id(struct map_reader *reader, struct node node, const char *key)
{
    double id = node_number(node, key, 0, reader->problems);
    if (id >= 0 && id <= UINT32_MAX && id == floor(id))
        return (uint32_t)id & TILE_ID_MASK;
    report_problem(reader->problems, node_place(node), "%s is %g, which is no tile id", key, id);
    return 0;
}

struct tileset read_tileset(struct map_reader *reader, struct node reference)
{
    struct tileset tileset = {read_tile_id(reader, reference, "firstgid"), reference};
    if (tileset.first_id == 0)
        report_problem(reader->problems, node_place(reference), "the tileset needs a firstgid");

    /* A source that starts with ":/" is built into Tiled, and has nothing that collides. */
    const char *source = node_text(reference, "source");
    if (!*source || strncmp(source, ":/", 2) == 0)
        return tileset;
    tileset.node = follow_link(reader, reference, "source");
    if (tileset.node.json &&
        (!node_has(tileset.node, "tilewidth") || node_has(tileset.node, "layers")))
        report_problem(reader->problems, node_place(reference), "%s is not a tileset", source);
    return tileset;
}

/* Returns whether it warned. */
static bool warn_if_meant_as_wall(struct node tile, struct node properties,
                                  struct problems *problems)
{
    if (!node_count(node_member(tile, "objectgroup"), "objects"))
        return property_warn_of_slip(properties, "collides", problems);
    report_warning(problems, node_place(tile),
                   "shapes from the tile collision editor are not read; give such tiles a "
                   "\"collides\" property, or put them on a collision layer");
    return true;
}

struct tiled_property collision_property(const struct map_reader *reader, struct node properties)
{
    static const char *const other_names[] = {"collision", "collisions", "collide", "collidable"};
    struct tiled_property found = property_find(properties, "collides");
    for (size_t i = 0; i < COUNT_OF(other_names) && !found.owner.json; i++) {
        /* Under these names it may also be another program's, and hold anything. */
        struct tiled_property other = property_find(properties, other_names[i]);
        if (!reader->source.has_first_walls && node_is_true(other.owner, other.key))
            found = other;
    }
    return found;
}

static void note_flag(struct map_reader *reader, const char *name)
{
    size_t count = arrlenu(reader->tile_flags);
    if (count < MAX_NAMES_LISTED && !spelling_is_among(name, reader->tile_flags, count))
        arrput(reader->tile_flags, name);
}

static void note_flags(struct map_reader *reader, struct node properties)
{
    size_t position;
    const char *key;
    json_t *member;
    json_array_foreach(properties.json, position, member)
    {
        struct node entry = {member, properties.file};
        if (node_is_true(entry, "value"))
            note_flag(reader, node_text(entry, "name"));
    }
    json_object_foreach(properties.json, key, member)
    {
        if (*key != '@' && node_is_true(properties, key))
            note_flag(reader, key);
    }
}

static void note_if_colliding(struct map_reader *reader, uint32_t tile_id, struct node tile,
                              struct node properties)
{
    struct tiled_property collides = collision_property(reader, properties);
    note_flags(reader, properties);
    if (node_flag(collides.owner, collides.key, reader->problems))
        arrput(reader->colliding_tiles, tile_id);
    if (!collides.owner.json && !reader->warned_of_tiles)
        reader->warned_of_tiles = warn_if_meant_as_wall(tile, properties, reader->problems);
}

/* Before Tiled 1.2, `tiles` and `tileproperties` were objects, keyed by id. */
static void note_old_tiles(struct map_reader *reader, struct tileset tileset, struct node listed)
{
    const char *id;
    json_t *unused;
    json_object_foreach(listed.json, id, unused)
    {
        note_if_colliding(reader, tileset.first_id + (uint32_t)strtoul(id, NULL, 10),
                          node_member(node_member(tileset.node, "tiles"), id),
                          node_member(node_member(tileset.node, "tileproperties"), id));
    }
}

static void note_colliding_tiles(struct map_reader *reader, struct tileset tileset)
{
    struct node old_tiles = node_member(tileset.node, "tiles");
    struct node old_properties = node_member(tileset.node, "tileproperties");
    size_t tile_count = node_count(tileset.node, "tiles");
    size_t old_count = json_object_size(old_tiles.json) + json_object_size(old_properties.json);
    if (!map_reader_spend(reader, (tile_count + old_count) * STEPS_PER_LOOKUP,
                          node_place(tileset.node)))
        return;
    for (size_t i = 0; i < tile_count; i++) {
        struct node tile = node_item(tileset.node, "tiles", i);
        note_if_colliding(reader, tileset.first_id + read_tile_id(reader, tile, "id"), tile,
                          node_member(tile, "properties"));
    }
    note_old_tiles(reader, tileset, old_properties);
    note_old_tiles(reader, tileset, old_tiles);
}

static int compare_tile_ids(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* A collection of images states the size of its largest. */
static bool is_big(const struct map_reader *reader, struct node tileset)
{
    struct problems unheard = {0};
    return node_number(tileset, "tilewidth", 0, &unheard) > reader->tile_size.x ||
           node_number(tileset, "tileheight", 0, &unheard) > reader->tile_size.y;
}

void read_tilesets(struct map_reader *reader)
{
    size_t count = node_count(reader->root, "tilesets");
    if (count > MAX_LINKED_FILES) {
        report_problem(reader->problems, node_place(reader->root),
                       "the map has more than the limit of %d tilesets", MAX_LINKED_FILES);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        struct tileset tileset = read_tileset(reader, node_item(reader->root, "tilesets", i));
        arrput(reader->tilesets, tileset);
        note_colliding_tiles(reader, tileset);
        reader->has_big_tiles |= !reader->source.has_first_walls && is_big(reader, tileset.node);
    }
    if (reader->colliding_tiles)
        qsort(reader->colliding_tiles, arrlenu(reader->colliding_tiles), sizeof(uint32_t),
              compare_tile_ids);
}

bool tile_collides(const struct map_reader *reader, uint32_t tile_id)
{
    return reader->colliding_tiles &&
           bsearch(&tile_id, reader->colliding_tiles, arrlenu(reader->colliding_tiles),
                   sizeof tile_id, compare_tile_ids);
}

struct tileset tileset_of(const struct map_reader *reader, uint32_t tile_id)
{
    struct tileset found = {0};
    for (size_t i = 0; i < arrlenu(reader->tilesets); i++) {
        if (reader->tilesets[i].first_id <= tile_id &&
            reader->tilesets[i].first_id > found.first_id)
            found = reader->tilesets[i];
    }
    return found;
}

void describe_tile(struct map_reader *reader, struct tileset tileset, uint32_t tile_id,
                   struct map_object *object)
{
    uint32_t local_id = tile_id - tileset.first_id;
    char key[sizeof "4294967295"];
    snprintf(key, sizeof key, "%u", (unsigned)local_id);
    object->old_tile_properties = node_member(node_member(tileset.node, "tileproperties"), key);
    object->tile = node_member(node_member(tileset.node, "tiles"), key);

    size_t count = node_count(tileset.node, "tiles");
    if (!map_reader_spend(reader, count, node_place(object->node)))
        return;
    for (size_t i = 0; i < count && !object->tile.json; i++) {
        struct node tile = node_item(tileset.node, "tiles", i);
        if (read_tile_id(reader, tile, "id") == local_id)
            object->tile = tile;
    }
}
