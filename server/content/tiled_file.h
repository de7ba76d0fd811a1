/* Parses a Tiled file, whether it is TMX or JSON. */
#pragma once

#include "tiled_document.h"

/* NULL after reporting why. The caller owns the tree. The file's values are added to `value_count`
 * before they take memory. */
json_t *tiled_parse(const struct text_file *file, size_t *value_count, struct problems *problems);
