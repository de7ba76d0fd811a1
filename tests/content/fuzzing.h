/* What the readers' fuzz targets share. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <common/text_file.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline FILE *nowhere(void)
{
    static FILE *stream;
    return stream ? stream : (stream = fopen("/dev/null", "we"));
}

struct input {
    const uint8_t *bytes;
    size_t size;
};

/* An input holds several files, with a line of "====" between them. False if this one is refused.
 */
static inline bool take_file(struct input *input, const char *name, struct text_file *file,
                             struct failure *failure)
{
    static const char divider[] = "\n====\n";
    const uint8_t *start = input->bytes,
                  *end = memmem(start, input->size, divider, strlen(divider));
    size_t size = end ? (size_t)(end - start) : input->size;
    size_t taken = end ? size + strlen(divider) : size;
    *input = (struct input){start + taken, input->size - taken};
    return text_file_from_bytes(file, name, start, size, failure);
}
