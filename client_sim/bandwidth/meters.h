/* Measures a trial's clients after each tick: their bytes, where those arise, and their errors. */
#pragma once

#include <jansson.h>

#include "snapshot.h"
#include "viewer.h"

struct meters;

struct meters *meters_create(const struct study *study, const struct run *run,
                             const struct mode *mode, struct outcome *outcome);

/* Completes the outcome, and frees the meters and their viewers. The mirrors must still exist. */
void meters_finish(struct meters *meters);

/* Set the viewer's mirror before the next read. */
struct viewer *meters_add_viewer(struct meters *meters);
void meters_remove_viewer(struct meters *meters, struct viewer *viewer);

/* Takes a `struct viewer` and each frame that it reads, without its length. */
void meters_take_frame(void *viewer, struct bytes frame);

/* After every tick. */
void meters_read(struct meters *meters, const struct snapshot *truth, bool is_measuring);

/* The time that clients were present while measuring, added up. */
double meters_client_s(const struct meters *meters);

/* Splits the bytes by kind, property and call, from the server's counters before and after the
 * measured ticks, as counters_json() gives them. Returns all bytes of frames since the start. */
double meters_split_bytes(struct meters *meters, const json_t *before, const json_t *after);
