/* What is known of a message or an entity, as a JSON object with the keys that scenarios use.
 * Key tables name protobuf fields, so one table serves to parse, to read and to write. */
#pragma once

#include <common/geometry.h>

#include "values.h"

/* Ids stay numbers. The caller owns the result. */
json_t *facts_of_message(const struct key *keys, const ProtobufCMessage *message);

/* Each is a new value. A flag is "yes" or "no". */
json_t *fact_of_value(const Sl__Value *value);
json_t *fact_of_enumerated(const ProtobufCEnumDescriptor *enumeration, int number);

/* Sets each field of the message that one of the statement's keys names. Borrows its text. */
void fill_message(ProtobufCMessage *message, const struct statement *statement);

/* Whether all of the statement's pairs hold. Coordinates may be off by `tolerance_m`. */
bool facts_satisfy(const json_t *facts, const struct statement *statement, double tolerance_m);

/* Writes " key=value" for each of the keys that has a value, and for each of the "properties". */
void facts_print(FILE *stream, const json_t *facts, const struct key *keys);

/* "" when there is no such text. */
const char *fact_text(const json_t *facts, const char *key);
double fact_number(const json_t *facts, const char *key);
struct vec2 fact_position(const json_t *facts);
