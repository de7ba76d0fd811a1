/* A hash of what was loaded, whatever form the files had. */
#pragma once

#include "loaded.h"

uint64_t content_fingerprint(const struct loader *loader);
