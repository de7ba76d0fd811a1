/* One small map written in TMX and in JSON. Its tiles are a metre across. */
#pragma once

#include "folder.h"

struct sketch {
    const char *tmx, *json; /* what goes inside the map's element or object */
};

/* Each has the name "yard". The sketch starts on line 2. */
static inline void write_both(int columns, int rows, struct sketch sketch)
{
    write_markup("yard.tmx",
                 "<map orientation='orthogonal' width='%d' height='%d' tilewidth='32' "
                 "tileheight='32'>\n%s</map>",
                 columns, rows, sketch.tmx);
    write_markup("yard.json",
                 "{'orientation':'orthogonal','width':%d,'height':%d,'tilewidth':32,"
                 "'tileheight':32,\n%s}",
                 columns, rows, sketch.json);
}

/* The picture gives the map's size too. */
static inline void assert_both_draw(struct sketch sketch, const char *picture)
{
    int columns = (int)strcspn(picture, " ");
    write_both(columns, (int)strlen(picture) / (columns + 1), sketch);
    assert_ground(load_content("yard.tmx"), picture);
    uint64_t fingerprint = load_content("yard.tmx")->fingerprint;
    assert_int_equal(load_content("yard.json")->fingerprint, fingerprint);
}

static inline void assert_both_refused(int columns, int rows, struct sketch sketch,
                                       const char *cause)
{
    write_both(columns, rows, sketch);
    assert_refused(try_content("yard.tmx"), cause);
    assert_refused(try_content("yard.json"), cause);
}

#define TMX_OBJECTS(layer, objects) "<objectgroup name='" layer "'>" objects "</objectgroup>"
#define JSON_OBJECTS(layer, objects)                                                               \
    "'layers':[{'type':'objectgroup','name':'" layer "','objects':[" objects "]}]"
#define OBJECTS(layer, tmx, json)                                                                  \
    ((struct sketch){TMX_OBJECTS(layer, tmx), JSON_OBJECTS(layer, json)})
