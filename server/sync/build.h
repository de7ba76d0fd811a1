/* The stages of one tick's build, and how they are shared among threads. */
#pragma once

#include "state.h"

struct worker *worker_create(const struct sync *sync, uint32_t thread);
void worker_destroy(struct worker *worker);

void build_frames(struct sync *sync, bool overloaded);
