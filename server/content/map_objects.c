#include "map_objects.h"

#include <common/array.h>
#include <common/spelling.h>

#include "map_tilesets.h"
#include "tile_data.h"

enum {
    SIDES_PER_CORNER = 16,
    CAPSULE_POINTS = 4 * (SIDES_PER_CORNER + 1)
};

static struct node holder_of(const struct map_object *object, const char *key)
{
    return node_has(object->node, key) ? object->node : object->template;
}

const char *object_text(const struct map_object *object, const char *key)
{
    const struct node sources[] = {object->node, object->template, object->tile};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (*node_text(sources[i], key))
            return node_text(sources[i], key);
    }
    return "";
}

struct tiled_property object_property(const struct map_object *object, const char *name)
{
    const struct node sources[] = {object->node, object->template, object->tile};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        struct tiled_property property = node_property(sources[i], name);
        if (property.owner.json)
            return property;
    }
    return property_find(object->old_tile_properties, name);
}

static double object_number(struct map_reader *reader, const struct map_object *object,
                            const char *key)
{
    return node_number(holder_of(object, key), key, 0, reader->problems);
}

static bool object_flag(struct map_reader *reader, const struct map_object *object, const char *key)
{
    return node_flag(holder_of(object, key), key, reader->problems);
}

static struct point read_point(struct map_reader *reader, struct node node)
{
    double x = node_number(node, "x", 0, reader->problems);
    return (struct point){x, node_number(node, "y", 0, reader->problems)};
}

static struct point read_size(struct map_reader *reader, const struct map_object *object)
{
    double width = object_number(reader, object, "width");
    return (struct point){width, object_number(reader, object, "height")};
}

static struct shape rectangle(enum shape_kind kind, struct point corner, struct point size)
{
    struct shape shape = {.kind = kind};
    arrput(shape.points, corner);
    arrput(shape.points, ((struct point){corner.x + size.x, corner.y}));
    arrput(shape.points, ((struct point){corner.x + size.x, corner.y + size.y}));
    arrput(shape.points, ((struct point){corner.x, corner.y + size.y}));
    return shape;
}

/* A rectangle whose corners are as round as they can be. */
static struct shape capsule(struct point size)
{
    double radius = fmin(size.x, size.y) / 2;
    struct shape shape = {.kind = SHAPE_POLYGON};
    for (int corner = 0; corner < 4; corner++) {
        struct point centre = {corner == 0 || corner == 3 ? size.x - radius : radius,
                               corner < 2 ? size.y - radius : radius};
        for (int side = 0; side <= SIDES_PER_CORNER; side++) {
            double angle = (corner + (double)side / SIDES_PER_CORNER) * M_PI / 2;
            arrput(shape.points, ((struct point){centre.x + radius * cos(angle),
                                                 centre.y + radius * sin(angle)}));
        }
    }
    return shape;
}

/* Where in a tile object its position is, as fractions of its size. */
static struct point anchor_of(const char *alignment)
{
    if (!*alignment || strcmp(alignment, "unspecified") == 0)
        alignment = "bottomleft";
    return (struct point){
        strstr(alignment, "left")    ? 0
        : strstr(alignment, "right") ? 1
                                     : 0.5,
        strstr(alignment, "top")      ? 0
        : strstr(alignment, "bottom") ? 1
                                      : 0.5,
    };
}

/* A tileset that is a collection of images states only the size of its largest. */
static struct point natural_size(struct map_reader *reader, struct node tile, struct node tileset)
{
    const struct {
        struct node node;
        const char *width, *height;
    } overrides[] = {
        {tileset, "tilewidth", "tileheight"},
        {node_member(tile, "image"), "width", "height"},
        {tile, "imagewidth", "imageheight"},
        {tile, "width", "height"},
    };
    struct point size = reader->tile_size;
    for (size_t i = 0; i < COUNT_OF(overrides); i++) {
        size.x = node_number(overrides[i].node, overrides[i].width, size.x, reader->problems);
        size.y = node_number(overrides[i].node, overrides[i].height, size.y, reader->problems);
    }
    return (struct point){fmax(size.x, 1), fmax(size.y, 1)};
}

static struct shape tile_shape(struct map_reader *reader, const struct map_object *object,
                               struct node tileset)
{
    struct point size = read_size(reader, object);
    struct point natural = natural_size(reader, object->tile, tileset);
    if (size.x == 0 && size.y == 0)
        size = natural;
    struct point anchor = anchor_of(node_text(tileset, "objectalignment"));
    struct point shift = read_point(reader, node_member(tileset, "tileoffset"));
    struct point corner = {(shift.x / natural.x - anchor.x) * size.x,
                           (shift.y / natural.y - anchor.y) * size.y};
    return rectangle(SHAPE_RECTANGLE, corner, size);
}

static struct box drawn_tile_box(struct map_reader *reader, uint32_t tile)
{
    struct tileset tileset = tileset_of(reader, tile & TILE_ID_MASK);
    struct map_object described = {.node = tileset.node};
    describe_tile(reader, tileset, tile & TILE_ID_MASK, &described);
    struct point size = natural_size(reader, described.tile, tileset.node);
    if (strcmp(node_text(tileset.node, "tilerendersize"), "grid") == 0)
        size = reader->tile_size;
    else if (tile & TILE_IS_TURNED)
        size = (struct point){size.y, size.x};
    struct point shift = read_point(reader, node_member(tileset.node, "tileoffset"));
    return (struct box){{shift.x, shift.y - size.y}, {shift.x + size.x, shift.y}};
}

const struct box *big_tile_box(struct map_reader *reader, uint32_t tile)
{
    if (!reader->has_big_tiles)
        return NULL;
    struct box *box = hash_map_find(reader->tile_boxes, KEY_OF(tile));
    if (!box) {
        uint64_t steps = (uint64_t)STEPS_PER_LOOKUP * STEPS_PER_LOOKUP;
        if (!map_reader_spend(reader, steps, node_place(reader->root)))
            return NULL;
        struct box drawn = drawn_tile_box(reader, tile);
        box = copy_bytes(&drawn, sizeof drawn);
        hash_map_add(&reader->tile_boxes, KEY_OF(tile), box);
    }
    bool fits = box->upper.x - box->lower.x <= reader->tile_size.x &&
                box->upper.y - box->lower.y <= reader->tile_size.y;
    return fits ? NULL : box;
}

static struct shape drawn_shape(struct map_reader *reader, const struct map_object *object)
{
    bool is_open = node_has(holder_of(object, "polyline"), "polyline");
    const char *key = is_open ? "polyline" : "polygon";
    struct node holder = holder_of(object, key);
    size_t count = node_count(holder, key);
    if (count && map_reader_spend(reader, count * STEPS_PER_LOOKUP, node_place(object->node))) {
        struct shape shape = {.kind = is_open ? SHAPE_POLYLINE : SHAPE_POLYGON};
        for (size_t i = 0; i < count; i++)
            arrput(shape.points, read_point(reader, node_item(holder, key, i)));
        return shape;
    }
    struct point size = read_size(reader, object), corner = {0, 0};
    if (object_flag(reader, object, "point") || (size.x == 0 && size.y == 0))
        return rectangle(SHAPE_POINT, corner, corner);
    if (object_flag(reader, object, "capsule") &&
        map_reader_spend(reader, (uint64_t)CAPSULE_POINTS * STEPS_PER_LOOKUP,
                         node_place(object->node)))
        return capsule(size);
    return rectangle(object_flag(reader, object, "ellipse") ? SHAPE_ELLIPSE : SHAPE_RECTANGLE,
                     corner, size);
}

/* Quarter turns are exact, so that a turned wall's edge stays on the same side of a centre. */
static struct point direction_of(double degrees)
{
    struct point direction = {cos(degrees * M_PI / 180), sin(degrees * M_PI / 180)};
    if (fmod(degrees, 90) == 0)
        return (struct point){round(direction.x), round(direction.y)};
    return direction;
}

static void move_into_place(struct map_reader *reader, struct map_object *object,
                            struct point offset)
{
    struct point position = read_point(reader, object->node);
    struct point turn = direction_of(object_number(reader, object, "rotation"));
    for (size_t i = 0; i < arrlenu(object->shape.points); i++) {
        struct point local = object->shape.points[i];
        object->shape.points[i] = (struct point){
            offset.x + position.x + local.x * turn.x - local.y * turn.y,
            offset.y + position.y + local.x * turn.y + local.y * turn.x,
        };
    }
}

/* Returns the template's root, whose own tileset numbers its tile. */
static struct node inherit_template(struct map_reader *reader, struct map_object *object)
{
    if (!node_has(object->node, "template"))
        return (struct node){0};
    struct node root = follow_link(reader, object->node, "template");
    object->template = node_member(root, "object");
    if (root.json && !object->template.json)
        report_problem(reader->problems, node_place(object->node), "%s is not a template",
                       root.file);
    return root;
}

/* Returns whether it is a tile that collides. */
static bool give_shape(struct map_reader *reader, struct map_object *object)
{
    struct node template_root = inherit_template(reader, object);
    uint32_t tile_id = read_tile_id(reader, holder_of(object, "gid"), "gid");
    if (!tile_id) {
        object->shape = drawn_shape(reader, object);
        return false;
    }
    struct tileset tileset = node_has(object->node, "gid")
                                 ? tileset_of(reader, tile_id)
                                 : read_tileset(reader, node_member(template_root, "tileset"));
    describe_tile(reader, tileset, tile_id, object);
    object->shape = tile_shape(reader, object, tileset.node);
    struct tiled_property collides = object_property(object, "collides");
    if (!collides.owner.json)
        collides = collision_property(reader, node_member(object->tile, "properties"));
    if (!collides.owner.json)
        collides = collision_property(reader, object->old_tile_properties);
    return node_flag(collides.owner, collides.key, reader->problems);
}

/* Tiled 1.9 wrote `class`, and the versions on either side of it write `type`. */
static const char *class_of(const struct map_object *object)
{
    const struct node sources[] = {object->node, object->template, object->tile};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const char *key = *node_text(sources[i], "class") ? "class" : "type";
        if (*node_text(sources[i], key))
            return node_text(sources[i], key);
    }
    return "";
}

/* MARKER_KIND_COUNT for an object that places nothing. */
static enum marker_kind kind_of(struct map_reader *reader, const struct map_object *object)
{
    char *class = spelling_folded(class_of(object));
    bool is_landmark = !*class && object->shape.kind == SHAPE_POINT && *object_text(object, "name");
    enum marker_kind found = is_landmark ? MARKER_LANDMARK : MARKER_KIND_COUNT;
    for (enum marker_kind kind = MARKER_SPAWN; kind < MARKER_LANDMARK; kind++) {
        if (strcmp(class, marker_class(kind)) == 0)
            found = kind;
        else if (spelling_is_close(class, marker_class(kind)))
            report_warning(reader->problems, node_place(object->node),
                           "unknown class \"%s\": did you mean \"%s\"?", class, marker_class(kind));
    }
    free(class);
    return found;
}

void read_object(struct map_reader *reader, struct node node, struct point offset, bool collides)
{
    struct map_object object = {.node = node};
    bool is_colliding_tile = give_shape(reader, &object);
    move_into_place(reader, &object, offset);
    object.kind = kind_of(reader, &object);

    bool is_label = node_has(holder_of(&object, "text"), "text");
    object.is_wall = (collides || is_colliding_tile) && object.kind == MARKER_KIND_COUNT &&
                     object.shape.kind != SHAPE_POINT && !is_label;
    if (object.is_wall || object.kind != MARKER_KIND_COUNT) {
        arrput(reader->objects, object);
    } else {
        reader->skipped_objects++;
        arrfree(object.shape.points);
    }
}
