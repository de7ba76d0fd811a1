/* A hash of what was loaded, whatever form the files had. */
#pragma once

#include "loaded.h"

void content_set_fingerprints(struct loader *loader);
