/* Telling players about their groups. A change that is saved is told only once it is on disk. */
#pragma once

#include "state.h"

void notice_send(struct notice notice, const struct member *listener);

/* Sends it once that save is on disk, to those who are then online. */
void notice_hold(struct notice notice, struct member *const *listeners, size_t listener_count,
                 uint64_t save_id);

/* Tells it its party, guild and friends, or does so once its last change is on disk. */
void notices_send_roster(struct member *member);
void notices_send_party(const struct member *member);

void notices_release(struct social *social);
bool notices_are_backed_up(const struct social *social);
void notices_free(struct social *social);
