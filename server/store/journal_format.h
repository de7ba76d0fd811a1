/* A journal's bytes: a preamble, then records, each a head and a packed JournalRecord. */
#pragma once

#include <endian.h>
#include <stdint.h>

#include <xxhash.h>

#include <proto/framing.h>

#define JOURNAL_MAGIC "SLJOURN\n"

enum {
    JOURNAL_VERSION = 2,
    JOURNAL_MAGIC_BYTES = sizeof JOURNAL_MAGIC - 1,
    MAX_RECORD_BYTES = 64 << 20,
    MAX_FILE_PIECE_BYTES = 1 << 20,
};

/* Numbers in both are little-endian. */
struct journal_preamble {
    char magic[JOURNAL_MAGIC_BYTES];
    uint32_t version;
};

struct record_head {
    uint32_t size;
    uint32_t inverted_size; /* tells a damaged size from a record that was cut short */
    uint64_t checksum;
};

/* The record's number seeds its checksum, so one that is lost or out of place shows. */
static inline struct record_head record_head_of(struct bytes body, uint64_t record_number)
{
    uint32_t size = htole32((uint32_t)body.size);
    return (struct record_head){size, ~size, htole64(XXH64(body.data, body.size, record_number))};
}
