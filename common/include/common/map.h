/* Hash maps from stb_ds.h (hmput, hmget, hmdel), whose macros need `typeof` in strict C17. */
#pragma once

#define typeof __typeof__
#include <common/array.h>
