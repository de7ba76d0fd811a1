/* Where the portals are, for bots that travel. The protocol doesn't say, so it reads the maps. */
#pragma once

#include <bots/bot_types.h>

struct content;

/* A growable array with a row for each scene. */
struct scene_portals *portal_map_create(const struct content *content);

/* The same, or NULL after saying what is wrong with the folder. A NULL folder is the demo world. */
struct scene_portals *portal_map_load(const char *data_folder);

void portal_map_free(struct scene_portals *scenes);
