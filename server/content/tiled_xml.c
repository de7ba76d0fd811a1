/* Translates TMX, TSX and TX into the shape of Tiled's JSON. Attributes stay text. */
#include "tiled_xml.h"

#include <expat.h>

#include <common/array.h>

enum {
    PIECE_BYTES = 4 << 20
};

struct translator;

/* What an element inside a given parent becomes. All others are skipped with their contents. */
struct rule {
    const char *parents; /* each between spaces */
    const char *name;
    /* Returns the object that its children add to. */
    json_t *(*start)(struct translator *translator, const char **attributes);
    const char *key;
    const char *type; /* what JSON calls this kind of element */
    bool holds_tiles;
};

struct open_element {
    const struct rule *rule; /* NULL while skipping */
    json_t *object;
};

struct translator {
    XML_Parser parser;
    const char *file_name;
    struct problems *problems;
    json_t *root;
    struct open_element open[MAX_MAP_NESTING + 2]; /* [0] is the document */
    size_t depth, value_count;
    uint8_t *tile_text;
    bool stopped;
};

static struct place current_place(const struct translator *translator)
{
    return (struct place){translator->file_name,
                          (uint32_t)XML_GetCurrentLineNumber(translator->parser),
                          (uint32_t)XML_GetCurrentColumnNumber(translator->parser) + 1};
}

static void stop(struct translator *translator)
{
    translator->stopped = true;
    XML_StopParser(translator->parser, XML_FALSE);
}

static bool count_values(struct translator *translator, size_t added)
{
    size_t count = translator->value_count += added;
    if (!translator->stopped && count > MAX_MAP_VALUES &&
        !tiled_check_limits(0, count, current_place(translator), translator->problems))
        stop(translator);
    return !translator->stopped;
}

static json_t *parent_object(const struct translator *translator)
{
    return translator->open[translator->depth - 1].object;
}

static const struct rule *current_rule(const struct translator *translator)
{
    return translator->open[translator->depth].rule;
}

static const char *find_attribute(const char **attributes, const char *name, const char *fallback)
{
    for (; *attributes; attributes += 2) {
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    }
    return fallback;
}

static json_t *copy_attributes(struct translator *translator, const char **attributes, json_t *to)
{
    for (; *attributes && count_values(translator, 1); attributes += 2)
        json_object_set_new(to, attributes[0], json_string(attributes[1]));
    return to;
}

static json_t *new_object(struct translator *translator, const char **attributes)
{
    json_t *object = copy_attributes(translator, attributes, json_object());
    node_set_place(object, current_place(translator));
    if (current_rule(translator)->type)
        json_object_set_new(object, "type", json_string(current_rule(translator)->type));
    count_values(translator, VALUES_PER_OBJECT);
    return object;
}

static json_t *become_root(struct translator *translator, const char **attributes)
{
    return translator->root = new_object(translator, attributes);
}

static json_t *become_member(struct translator *translator, const char **attributes)
{
    json_t *object = new_object(translator, attributes);
    json_object_set_new(parent_object(translator), current_rule(translator)->key, object);
    return object;
}

static json_t *parent_list(const struct translator *translator)
{
    json_t *parent = parent_object(translator);
    const char *key = current_rule(translator)->key;
    if (!json_is_array(json_object_get(parent, key)))
        json_object_set_new(parent, key, json_array());
    return json_object_get(parent, key);
}

static json_t *join_list(struct translator *translator, const char **attributes)
{
    json_t *object = new_object(translator, attributes);
    json_array_append_new(parent_list(translator), object);
    return object;
}

static json_t *merge_into_parent(struct translator *translator, const char **attributes)
{
    return copy_attributes(translator, attributes, parent_object(translator));
}

static json_t *set_flag(struct translator *translator, const char **attributes)
{
    (void)attributes;
    json_object_set_new(parent_object(translator), current_rule(translator)->key, json_true());
    return NULL;
}

/* "0,0 32,0" becomes a list of x and y, which are checked like any other number later. */
static json_t *split_points(struct translator *translator, const char **attributes)
{
    json_t *list = parent_list(translator);
    char *points = copy_text(find_attribute(attributes, "points", "")), *rest;
    for (char *y = strtok_r(points, " ", &rest); y && !translator->stopped;
         y = strtok_r(NULL, " ", &rest)) {
        const char *x = strsep(&y, ",");
        const char *pair[] = {"x", x, "y", y ? y : "", NULL};
        json_array_append_new(list, new_object(translator, pair));
    }
    free(points);
    return NULL;
}

/* The oldest encoding has an element for each tile. It becomes CSV. */
static json_t *append_tile(struct translator *translator, const char **attributes)
{
    const char *gid = find_attribute(attributes, "gid", "0");
    append_bytes(&translator->tile_text, gid, strlen(gid));
    arrput(translator->tile_text, ',');
    return NULL;
}

static const struct rule rules[] = {
    {" data chunk ", "tile", .start = append_tile},
    {" document ", "map", become_root, .type = "map"},
    {" document ", "tileset", become_root, .type = "tileset"},
    {" document ", "template", become_root, .type = "template"},
    {" map ", "tileset", join_list, .key = "tilesets"},
    {" map group ", "layer", join_list, .key = "layers", .type = "tilelayer"},
    {" map group ", "objectgroup", join_list, .key = "layers", .type = "objectgroup"},
    {" map group ", "group", join_list, .key = "layers", .type = "group"},
    {" layer ", "data", merge_into_parent, .holds_tiles = true},
    {" data ", "chunk", join_list, .key = "chunks", .holds_tiles = true},
    {" objectgroup ", "object", join_list, .key = "objects"},
    {" object ", "ellipse", set_flag, .key = "ellipse"},
    {" object ", "capsule", set_flag, .key = "capsule"},
    {" object ", "point", set_flag, .key = "point"},
    {" object ", "text", set_flag, .key = "text"},
    {" object ", "polygon", split_points, .key = "polygon"},
    {" object ", "polyline", split_points, .key = "polyline"},
    {" tileset ", "tile", join_list, .key = "tiles"},
    {" tile ", "image", become_member, .key = "image"},
    {" tile ", "objectgroup", become_member, .key = "objectgroup"},
    {" tileset ", "tileoffset", become_member, .key = "tileoffset"},
    {" template ", "tileset", become_member, .key = "tileset"},
    {" template ", "object", become_member, .key = "object"},
    {" map layer objectgroup group object tile ", "properties", .start = merge_into_parent},
    {" properties ", "property", join_list, .key = "properties"},
};

static const struct rule *find_rule(const struct rule *parent, const char *name)
{
    for (size_t i = 0; parent && i < COUNT_OF(rules); i++) {
        if (strcmp(rules[i].name, name) != 0)
            continue;
        char spaced_parent[sizeof " objectgroup "];
        snprintf(spaced_parent, sizeof spaced_parent, " %s ", parent->name);
        if (strstr(rules[i].parents, spaced_parent))
            return &rules[i];
    }
    return NULL;
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct translator *translator = context;
    const struct rule *rule = find_rule(current_rule(translator), name);
    struct open_element *element = &translator->open[++translator->depth];
    *element = (struct open_element){.rule = rule};
    if (!tiled_check_limits(translator->depth, 0, current_place(translator), translator->problems))
        stop(translator);
    else if (rule)
        element->object = rule->start(translator, attributes);
}

static void on_text(void *context, const char *text, int size)
{
    struct translator *translator = context;
    if (current_rule(translator) && current_rule(translator)->holds_tiles)
        append_bytes(&translator->tile_text, text, (size_t)size);
}

static void on_end(void *context, const char *name)
{
    (void)name;
    struct translator *translator = context;
    struct open_element element = translator->open[translator->depth--];
    if (!element.rule || !element.rule->holds_tiles)
        return;
    arrput(translator->tile_text, '\0');
    json_object_set_new(element.object, "data", json_string((char *)translator->tile_text));
    arrclear(translator->tile_text);
}

/* Entities and default attributes could make a small file expand without limit. */
static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_declarations)
{
    (void)name, (void)system_id, (void)public_id;
    struct translator *translator = context;
    if (!has_declarations)
        return;
    report_problem(translator->problems, current_place(translator),
                   "the DOCTYPE has declarations, which Tiled never writes; remove them");
    stop(translator);
}

/* In pieces, because expat copies whatever it is given. */
static bool feed_parser(XML_Parser parser, const struct text_file *file)
{
    size_t fed = 0;
    for (; file->size - fed > PIECE_BYTES; fed += PIECE_BYTES) {
        if (XML_Parse(parser, file->text + fed, PIECE_BYTES, XML_FALSE) != XML_STATUS_OK)
            return false;
    }
    return XML_Parse(parser, file->text + fed, (int)(file->size - fed), XML_TRUE) == XML_STATUS_OK;
}

static bool translate(struct translator *translator, const struct text_file *file)
{
    XML_Parser parser = translator->parser;
    XML_SetUserData(parser, translator);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetStartDoctypeDeclHandler(parser, on_doctype);

    if (!feed_parser(parser, file) && !translator->stopped)
        return report_problem(translator->problems, current_place(translator),
                              "this is not valid XML: %s",
                              XML_ErrorString(XML_GetErrorCode(parser)));
    if (!translator->root && !translator->stopped)
        return report_problem(translator->problems, (struct place){file->name, 1, 1},
                              "this XML is not a Tiled map, tileset or template");
    return !translator->stopped;
}

json_t *tiled_parse_xml(const struct text_file *file, size_t *value_count,
                        struct problems *problems)
{
    static const struct rule document = {.name = "document"};
    /* The text is UTF-8 by now, whatever its first line declares. */
    struct translator translator = {XML_ParserCreate("UTF-8"), file->name, problems,
                                    .open = {{.rule = &document}}, .value_count = *value_count};
    if (!translate(&translator, file)) {
        json_decref(translator.root);
        translator.root = NULL;
    }
    *value_count = translator.value_count;
    XML_ParserFree(translator.parser);
    arrfree(translator.tile_text);
    return translator.root;
}
