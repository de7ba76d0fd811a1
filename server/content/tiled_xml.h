/* The TMX half of tiled_parse(). */
#pragma once

#include "tiled_document.h"

json_t *tiled_parse_xml(const struct text_file *file, size_t *value_count,
                        struct problems *problems);
