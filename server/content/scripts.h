/* The Lua files of a data folder, as text. Running them is the world's business. */
#pragma once

#include <content/content.h>

#include "files.h"

/* A growable array, for content_free_scripts(). */
struct script *read_scripts(struct files *files, struct problems *problems);
