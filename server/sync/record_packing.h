/* Writes the records that a record_writer has chosen, as Frame.changes and Frame.values. */
#pragma once

#include "record_writer.h"

/* Appends them to a growable array. */
void record_packing_append(struct record_writer *writer, uint8_t **out);
