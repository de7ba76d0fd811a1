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
