/* The Welcome: all that a client needs to decode the frames that follow. */
#pragma once

#include <content/content.h>

#include "config.h"

/* A sum of known features is below this. */
enum {
    KNOWN_FEATURES = SL__FEATURE__FEATURE_SKILLS | SL__FEATURE__FEATURE_PREDICTION,
    FEATURE_SETS = KNOWN_FEATURES + 1,
};

/* Returns a growable array that holds the field of a Frame. */
uint8_t *welcome_encode(const struct content *content, const struct sync_config *config,
                        bool spectator, uint32_t features);
