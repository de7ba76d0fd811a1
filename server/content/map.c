#include "map.h"

#include <common/array.h>
#include <common/spelling.h>

#include "map_ground.h"
#include "map_objects.h"
#include "map_tilesets.h"
#include "tiled_file.h"

#define DEFAULT_PIXELS_PER_M 32
#define LEAST_PIXELS_PER_M 0.001

static double read_size(struct map_reader *reader, const char *key, double least)
{
    double size = node_number(reader->root, key, -1, reader->problems);
    if (size < least || size != floor(size))
        report_problem(reader->problems, node_place(reader->root),
                       "the map's %s must be a whole number, at least %g", key, least);
    return size;
}

static void read_scale(struct map_reader *reader)
{
    struct tiled_property scale = node_property(reader->root, "pixels_per_metre");
    if (!scale.owner.json)
        scale = node_property(reader->root, "pixels_per_meter");
    if (!scale.owner.json)
        property_warn_of_slip(node_member(reader->root, "properties"), "pixels_per_metre",
                              reader->problems);
    reader->pixels_per_m =
        node_number(scale.owner, scale.key, DEFAULT_PIXELS_PER_M, reader->problems);
    if (reader->pixels_per_m < LEAST_PIXELS_PER_M)
        report_problem(reader->problems, node_place(scale.owner),
                       "pixels_per_metre is %g, but must be at least %g", reader->pixels_per_m,
                       LEAST_PIXELS_PER_M);
}

static bool read_layout(struct map_reader *reader)
{
    struct place place = node_place(reader->root);
    const char *orientation = node_text(reader->root, "orientation");
    if (*orientation && !spelling_is_same(orientation, "orthogonal"))
        return report_problem(reader->problems, place,
                              "the map is %s%s, and only orthogonal maps are read; draw the "
                              "walls on an orthogonal one",
                              orientation, strcmp(orientation, "staggered") ? "" : " isometric");
    if (!*orientation && !node_has(reader->root, "layers"))
        return report_problem(reader->problems, place,
                              "this is not a Tiled map: it has no orientation and no layers");
    if (!json_is_array(node_member(reader->root, "layers").json) &&
        node_has(reader->root, "layers"))
        return report_problem(reader->problems, place, "the map's layers must be a list");

    size_t problems_before = reader->problems->count;
    reader->size_tiles.x = read_size(reader, "width", 0);
    reader->size_tiles.y = read_size(reader, "height", 0);
    reader->tile_size.x = read_size(reader, "tilewidth", 1);
    reader->tile_size.y = read_size(reader, "tileheight", 1);
    read_scale(reader);
    return reader->problems->count == problems_before;
}

/* What a group hands down to the layers in it. */
struct inherited {
    struct point offset;
    bool collides;
};

/* A chunk's x and y, and those of a layer from an early Tiled, count tiles. */
static struct point shifted_by_tiles(struct map_reader *reader, struct point from, struct node node)
{
    from.x += node_number(node, "x", 0, reader->problems) * reader->tile_size.x;
    from.y += node_number(node, "y", 0, reader->problems) * reader->tile_size.y;
    return from;
}

static void read_tile_layer(struct map_reader *reader, struct node layer, struct inherited from)
{
    const char *data = node_text(layer, "data");
    bool is_blank = !data[strspn(data, " \t\n")];
    if (!node_has(layer, "chunks") && !(reader->infinite && is_blank))
        arrput(reader->patches, ((struct tile_patch){layer, layer, from.offset, from.collides}));
    for (size_t i = 0; i < node_count(layer, "chunks"); i++) {
        struct node chunk = node_item(layer, "chunks", i);
        struct point origin = shifted_by_tiles(reader, from.offset, chunk);
        arrput(reader->patches, ((struct tile_patch){layer, chunk, origin, from.collides}));
    }
}

static bool speaks_of_collision(const char *text)
{
    char *folded = spelling_folded(text);
    bool found = strstr(folded, "collision") || strstr(folded, "collide");
    free(folded);
    return found;
}

/* Other engines mark a layer of walls with a class or a property. */
static void warn_if_meant_as_walls(struct map_reader *reader, struct node layer)
{
    struct tiled_property collides = node_property(layer, "collides");
    if (speaks_of_collision(node_text(layer, "class")) ||
        node_is_true(collides.owner, collides.key))
        report_warning(
            reader->problems, node_place(layer),
            "a class or a property doesn't make layer \"%s\" block; put \"collision\" in its name",
            node_text(layer, "name"));
}

static void read_layers(struct map_reader *reader, struct node parent, struct inherited from);

static void read_layer(struct map_reader *reader, struct node layer, struct inherited from)
{
    const char *type = node_text(layer, "type");
    from.collides |= speaks_of_collision(node_text(layer, "name"));
    if (!from.collides)
        warn_if_meant_as_walls(reader, layer);
    from.offset = shifted_by_tiles(reader, from.offset, layer);
    from.offset.x += node_number(layer, "offsetx", 0, reader->problems);
    from.offset.y += node_number(layer, "offsety", 0, reader->problems);

    if (strcmp(type, "group") == 0) {
        read_layers(reader, layer, from);
    } else if (strcmp(type, "tilelayer") == 0) {
        read_tile_layer(reader, layer, from);
    } else if (strcmp(type, "objectgroup") == 0) {
        for (size_t i = 0; i < node_count(layer, "objects"); i++)
            read_object(reader, node_item(layer, "objects", i), from.offset, from.collides);
    } else if (strcmp(type, "imagelayer") != 0) {
        report_problem(
            reader->problems, node_place(layer),
            "the layer's type is \"%s\", not tilelayer, objectgroup, group or imagelayer", type);
    }
}

static void read_layers(struct map_reader *reader, struct node parent, struct inherited from)
{
    for (size_t i = 0; i < node_count(parent, "layers"); i++)
        read_layer(reader, node_item(parent, "layers", i), from);
}

static struct vec2 in_metres(const struct map_reader *reader, struct point pixels)
{
    return (struct vec2){(float)((pixels.x - reader->origin.x) / reader->pixels_per_m),
                         (float)((pixels.y - reader->origin.y) / reader->pixels_per_m)};
}

static char *property_text(struct map_reader *reader, const struct map_object *object,
                           const char *name, const char *fallback)
{
    struct tiled_property property = object_property(object, name);
    const json_t *value = node_member(property.owner, property.key).json;
    if (json_is_number(value))
        return format_text("%.16g", node_number(property.owner, property.key, 0, reader->problems));
    const char *text = node_text(property.owner, property.key);
    return spelling_tidied(*text ? text : fallback);
}

static uint32_t read_monster_count(struct map_reader *reader, const struct map_object *object)
{
    struct tiled_property property = object_property(object, "count");
    if (!property.owner.json)
        property_warn_of_slip(node_member(object->node, "properties"), "count", reader->problems);
    double count = node_number(property.owner, property.key, 1, reader->problems);
    if (count >= 0 && count <= MAX_CAMP_MONSTERS && count == floor(count))
        return (uint32_t)count;
    report_problem(reader->problems, node_place(property.owner),
                   "count is %g, but must be a whole number from 0 to %d", count,
                   MAX_CAMP_MONSTERS);
    return 0;
}

static struct marker marker_from(struct map_reader *reader, const struct map_object *object,
                                 const char *file_name)
{
    const char *name = object_text(object, "name");
    const char *subject_key = object->kind == MARKER_PORTAL ? "scene" : marker_class(object->kind);
    struct box bounds = shape_bounds(&object->shape);
    struct tiled_property optional = object_property(object, "optional");
    struct marker marker = {
        .kind = object->kind,
        .place = node_place((struct node){object->node.json, file_name}),
        .name = spelling_tidied(name),
        .subject = property_text(reader, object, subject_key, name),
        .arrival = property_text(reader, object, "arrival", ""),
        .is_optional = node_is_true(optional.owner, optional.key),
        .count = object->kind == MARKER_MONSTER ? read_monster_count(reader, object) : 1,
        .area = {in_metres(reader, bounds.lower), in_metres(reader, bounds.upper)},
    };
    if (object->shape.kind == SHAPE_POLYGON || object->shape.kind == SHAPE_POLYLINE) {
        for (size_t i = 0; i < arrlenu(object->shape.points); i++)
            arrput(marker.route, in_metres(reader, object->shape.points[i]));
    }
    return marker;
}

static void collect_markers(struct map_reader *reader, struct map *map)
{
    for (size_t i = 0; i < arrlenu(reader->objects); i++) {
        const struct map_object *object = &reader->objects[i];
        if (object->is_wall)
            continue;
        if (arrlenu(map->markers) == MAX_MAP_MARKERS) {
            report_problem(reader->problems, node_place(object->node),
                           "the map places more than the limit of %d things", MAX_MAP_MARKERS);
            return;
        }
        arrput(map->markers, marker_from(reader, object, map->file_name));
    }
    if (reader->skipped_objects)
        report_warning(reader->problems, (struct place){.file = map->file_name},
                       "skipped %zu %s whose class is not spawn, monster, npc or portal",
                       reader->skipped_objects,
                       reader->skipped_objects == 1 ? "object" : "objects");
}

static void list_name(struct failure *list, const char *name)
{
    failed(list, "%s%s\"%s\"", list->text, *list->text ? ", " : "", name);
}

/* Every engine has its own way to mark walls, and this map's may be one that we don't know. */
static void warn_of_no_walls(struct map_reader *reader)
{
    struct failure layers = {""}, flags = {""};
    for (size_t i = 0, count = 0; i < arrlenu(reader->patches) && count < MAX_NAMES_LISTED; i++) {
        if (i && reader->patches[i].layer.json == reader->patches[i - 1].layer.json)
            continue;
        list_name(&layers, node_text(reader->patches[i].layer, "name"));
        count++;
    }
    for (size_t i = 0; i < arrlenu(reader->tile_flags); i++)
        list_name(&flags, reader->tile_flags[i]);
    report_warning(reader->problems, node_place(reader->root),
                   "the map has no walls. If they are on one of its layers (%s), put \"collision\" "
                   "in that layer's name%s%s%s",
                   layers.text, *flags.text ? "; if a tile property marks them (" : "", flags.text,
                   *flags.text ? "), rename it \"collides\"" : "");
}

static struct map *read_map(struct map_reader *reader)
{
    if (!read_layout(reader))
        return NULL;
    reader->infinite = node_flag(reader->root, "infinite", reader->problems);
    read_tilesets(reader);
    read_layers(reader, reader->root, (struct inherited){0});

    struct ground ground;
    if (!build_ground(reader, &ground))
        return NULL;
    if (!ground.blocked && reader->patches)
        warn_of_no_walls(reader);
    struct map *map = allocate_zeroed(1, sizeof *map);
    *map = (struct map){.file_name = copy_text(reader->root.file), .ground = ground};
    collect_markers(reader, map);
    return map;
}

static void free_reader(struct map_reader *reader)
{
    for (size_t i = 0; i < arrlenu(reader->linked_files); i++) {
        free(reader->linked_files[i].path);
        json_decref(reader->linked_files[i].root);
    }
    for (size_t i = 0; i < arrlenu(reader->objects); i++)
        arrfree(reader->objects[i].shape.points);
    arrfree(reader->linked_files);
    arrfree(reader->tilesets);
    arrfree(reader->colliding_tiles);
    hash_map_clear(&reader->tile_boxes, free);
    arrfree(reader->tile_flags);
    arrfree(reader->patches);
    arrfree(reader->objects);
    json_decref(reader->root.json);
}

struct map *map_parse(const struct text_file *file, struct map_source source,
                      struct problems *problems)
{
    struct map_reader reader = {
        .problems = problems,
        .source = source,
        .root = {.file = file->name},
        .steps_left = source.max_cells * STEPS_PER_ALLOWED_CELL,
    };
    reader.root.json = tiled_parse(file, &reader.value_count, problems);
    struct map *map = reader.root.json ? read_map(&reader) : NULL;
    free_reader(&reader);
    return map;
}

static bool read_linked_file(void *files, struct text_file *file, const char *path,
                             struct failure *failure)
{
    return files_read_regular(files, file, path, (size_t)MAX_LINKED_MIB << 20, failure);
}

struct map *map_load(struct files *files, const char *path, bool has_first_walls,
                     struct problems *problems)
{
    struct text_file file;
    struct failure failure;
    if (!files_read(files, &file, path, (size_t)MAX_MAP_FILE_MIB << 20, &failure)) {
        report_problem(problems, (struct place){0}, "%s", failure.text);
        return NULL;
    }
    struct map_source source = {read_linked_file, files, MAX_MAP_CELLS, has_first_walls};
    struct map *map = map_parse(&file, source, problems);
    text_file_free(&file);
    return map;
}

void map_free(struct map *map)
{
    if (!map)
        return;
    for (size_t i = 0; i < arrlenu(map->markers); i++) {
        free(map->markers[i].name);
        free(map->markers[i].subject);
        free(map->markers[i].arrival);
        arrfree(map->markers[i].route);
    }
    arrfree(map->markers);
    free((void *)map->ground.blocked);
    free(map->file_name);
    free(map);
}
