#include "tile_data.h"

#include <ctype.h>
#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include <sodium/utils.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <common/memory.h>

#define BLANKS " \t\r\n"

enum {
    DETECT_ZLIB_OR_GZIP = 32
};

static uint32_t without_mirroring(uint32_t tile)
{
    return tile & TILE_ID_MASK ? tile & (TILE_ID_MASK | TILE_IS_TURNED) : 0;
}

static bool decode_csv(struct tile_data data, uint32_t *tiles, struct failure *failure)
{
    size_t count = 0;
    for (const char *at = data.text; *(at += strspn(at, BLANKS)); count++) {
        char *end;
        unsigned long long tile = strtoull(at, &end, 10);
        if (*end == '.')
            end += 1 + strspn(end + 1, "0");
        end += strspn(end, BLANKS);
        if (!isdigit((unsigned char)*at) || tile > UINT32_MAX || (*end && *end != ','))
            return failed(failure, "tile %zu is not a tile id followed by a comma", count + 1);
        if (count < data.tile_count)
            tiles[count] = without_mirroring((uint32_t)tile);
        at = *end ? end + 1 : end;
    }
    return count == data.tile_count ||
           failed(failure, "it has %zu tiles, but its size calls for %zu", count, data.tile_count);
}

/* Each of these succeeds only when it fills `to` exactly. */
static bool copy_plain(const uint8_t *from, size_t from_bytes, void *to, size_t to_bytes)
{
    return from_bytes == to_bytes && memcpy(to, from, to_bytes);
}

static bool unpack_deflate(const uint8_t *from, size_t from_bytes, void *to, size_t to_bytes)
{
    z_stream stream = {
        .next_in = from, .avail_in = (uInt)from_bytes, .next_out = to, .avail_out = (uInt)to_bytes};
    if (inflateInit2(&stream, MAX_WBITS + DETECT_ZLIB_OR_GZIP) != Z_OK)
        return false;
    bool filled = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
    inflateEnd(&stream);
    return filled;
}

static bool unpack_zstd(const uint8_t *from, size_t from_bytes, void *to, size_t to_bytes)
{
    return ZSTD_decompress(to, to_bytes, from, from_bytes) == to_bytes;
}

static const struct compression {
    const char *name;
    bool (*unpack)(const uint8_t *from, size_t from_bytes, void *to, size_t to_bytes);
} compressions[] = {
    {"", copy_plain},
    {"zlib", unpack_deflate},
    {"gzip", unpack_deflate},
    {"zstd", unpack_zstd},
};

static const struct compression *find_compression(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(compressions); i++) {
        if (strcasecmp(compressions[i].name, name) == 0)
            return &compressions[i];
    }
    return NULL;
}

static bool decode_base64(struct tile_data data, uint32_t *tiles, struct failure *failure)
{
    const struct compression *compression = find_compression(data.compression);
    if (!compression)
        return failed(failure, "its compression is \"%s\"; save it with zlib, gzip, zstd or none",
                      data.compression);

    size_t text_bytes = strlen(data.text), packed_bytes;
    uint8_t *packed = reallocate(NULL, text_bytes);
    bool is_base64 = sodium_base642bin(packed, text_bytes, data.text, text_bytes, BLANKS,
                                       &packed_bytes, NULL, sodium_base64_VARIANT_ORIGINAL) == 0;
    bool filled = is_base64 &&
                  compression->unpack(packed, packed_bytes, tiles, data.tile_count * sizeof *tiles);
    free(packed);
    if (!is_base64)
        return failed(failure, "its data is not valid base64");
    if (!filled)
        return failed(failure,
                      "its data is damaged, or is not the %zu tiles that its size calls for",
                      data.tile_count);
    for (size_t i = 0; i < data.tile_count; i++)
        tiles[i] = without_mirroring(le32toh(tiles[i]));
    return true;
}

uint32_t *tile_data_decode(struct tile_data data, struct failure *failure)
{
    uint32_t *tiles = allocate_zeroed(data.tile_count, sizeof *tiles);
    bool decoded;
    if (strcasecmp(data.encoding, "base64") == 0)
        decoded = decode_base64(data, tiles, failure);
    else if (!*data.encoding || strcasecmp(data.encoding, "csv") == 0)
        decoded = decode_csv(data, tiles, failure);
    else
        decoded =
            failed(failure, "its encoding is \"%s\"; save it as CSV or base64", data.encoding);
    if (decoded)
        return tiles;
    free(tiles);
    return NULL;
}
