#include <proto/bits.h>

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
    if (writer->in_byte)
        stbds_header(writer->bytes)->length++;
    writer->in_byte = 0;
}

void bits_clear(struct bit_writer *writer)
{
    arrclear(writer->bytes);
    writer->in_byte = 0;
}
