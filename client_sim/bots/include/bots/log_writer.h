/* Writes the server's truth as a movement log,
 * which `client_sim bandwidth --trace` and `aoi_bench trace` read. */
#pragma once

#include <common/failure.h>
#include <proto/control.pb-c.h>

struct log_writer;

/* A log holds one scene: `scene_name`, or with NULL the first that has a player in it. */
struct log_writer *log_writer_open(const char *path, const char *scene_name,
                                   struct failure *failure);

/* Skips a tick that it already has. */
void log_writer_add(struct log_writer *writer, const Sl__Truth *truth);

/* Fails if any row could not be written, or if there was none. Takes NULL too. */
bool log_writer_close(struct log_writer *writer, struct failure *failure);
