#include <proto/bits.h>

#include <endian.h>

void bits_flush_word(struct bit_writer *writer)
{
    writer->pending_count -= BITS_IN_WORD;
    uint32_t word = htobe32((uint32_t)(writer->pending >> writer->pending_count));
    append_bytes(&writer->bytes, &word, sizeof word);
}

void bits_write_number(struct bit_writer *writer, uint32_t value, uint32_t order)
{
    uint64_t code = value + (UINT64_C(1) << order);
    uint32_t count = bits_of_number(value, order);
    if (count > BITS_IN_WORD) {
        bits_write(writer, 0, count - BITS_IN_WORD - 1);
        bits_write(writer, (uint32_t)(code >> BITS_IN_WORD), 1);
        count = BITS_IN_WORD;
    }
    bits_write(writer, (uint32_t)code, count);
}

void bits_write_signed(struct bit_writer *writer, int32_t value, uint32_t order)
{
    uint32_t doubled = (uint32_t)value << 1;
    bits_write_number(writer, value < 0 ? ~doubled : doubled, order);
}

void bits_append(struct bit_writer *writer, const uint8_t *source, uint32_t count)
{
    for (; count >= 16; count -= 16, source += 2)
        bits_write(writer, (uint32_t)source[0] << 8 | source[1], 16);
    if (count) {
        uint32_t last = (uint32_t)source[0] << 8 | (count > 8 ? source[1] : 0);
        bits_write(writer, last >> (16 - count), count);
    }
}

void bits_finish(struct bit_writer *writer)
{
    uint32_t word = htobe32((uint32_t)(writer->pending << (BITS_IN_WORD - writer->pending_count)));
    append_bytes(&writer->bytes, &word, (writer->pending_count + 7) / 8);
    writer->pending_count = 0;
}

void bits_clear(struct bit_writer *writer)
{
    arrclear(writer->bytes);
    writer->pending_count = 0;
}

/* At least the next 57 bits, at the top. Beyond the end they are zeros. */
static inline uint64_t peek(const struct bit_reader *reader)
{
    size_t first = reader->position / 8;
    uint64_t word = 0;
    if (first + sizeof word <= reader->source.size) {
        memcpy(&word, reader->source.data + first, sizeof word);
        word = be64toh(word);
    } else {
        for (size_t at = first; at < reader->source.size; at++)
            word |= (uint64_t)reader->source.data[at] << (56 - 8 * (at - first));
    }
    return word << reader->position % 8;
}

static uint32_t fail(struct bit_reader *reader)
{
    reader->failed = true;
    reader->position = reader->source.size * 8;
    return 0;
}

static inline uint64_t take(struct bit_reader *reader, uint32_t count)
{
    if (reader->position + count > reader->source.size * 8)
        return fail(reader);
    uint64_t value = peek(reader) >> 1 >> (63 - count);
    reader->position += count;
    return value;
}

uint32_t bits_read(struct bit_reader *reader, uint32_t count)
{
    return (uint32_t)take(reader, count);
}

uint32_t bits_read_number(struct bit_reader *reader, uint32_t order)
{
    uint32_t zeros = (uint32_t)__builtin_clzll(peek(reader) | 1);
    if (zeros + order > BITS_IN_WORD)
        return fail(reader);
    reader->position += zeros;
    uint64_t value = take(reader, zeros + order + 1) - (UINT64_C(1) << order);
    return value > UINT32_MAX ? fail(reader) : (uint32_t)value;
}

int32_t bits_read_signed(struct bit_reader *reader, uint32_t order)
{
    uint32_t number = bits_read_number(reader, order);
    int32_t half = (int32_t)(number >> 1);
    return number & 1 ? -half - 1 : half;
}
