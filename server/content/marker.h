/* Something that a map places. */
#pragma once

#include <common/problems.h>
#include <content/content.h>

enum marker_kind {
    MARKER_SPAWN,
    MARKER_MONSTER,
    MARKER_NPC,
    MARKER_PORTAL,
    MARKER_LANDMARK, /* a named point with no class, for portals to arrive at */
    MARKER_KIND_COUNT
};

/* The class that each kind has in Tiled. */
static inline const char *marker_class(enum marker_kind kind)
{
    static const char *const classes[MARKER_KIND_COUNT] = {"spawn", "monster", "npc", "portal", ""};
    return classes[kind];
}

struct marker {
    enum marker_kind kind;
    struct place place;
    char *name;
    char *subject;    /* which monster or NPC, or to which scene */
    char *arrival;    /* of a portal; may be empty */
    bool is_optional; /* a portal that is left out when the world lacks its scene */
    uint32_t count;
    struct area area;
    struct vec2 *route; /* a growable array; NULL unless it was drawn as a line or polygon */
};
