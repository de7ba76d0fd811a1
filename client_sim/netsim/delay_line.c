#include <netsim/delay_line.h>

#include <common/array.h>
#include <common/clock.h>
#include <common/random.h>

enum {
    SEGMENT_BYTES = 1448,        /* what an MTU of 1,500 leaves */
    LEAST_TIMEOUT_MS = 200,      /* Linux waits this long, plus a round trip, to send again */
    LONGEST_TIMEOUT_MS = 120000, /* up to which the wait doubles with each further loss */
};

struct segment {
    uint64_t due_ns;
    uint32_t size;
};

struct delay_line {
    struct network network;
    struct rng rng;
    uint64_t last_due_ns;
    /* Growable arrays, whose first `taken` items are gone. */
    uint8_t *bytes;
    struct segment *segments;
    size_t taken_bytes, taken_segments;
};

struct delay_line *delay_line_create(struct network network, uint64_t seed, uint64_t stream)
{
    struct delay_line *line = allocate_zeroed(1, sizeof *line);
    line->network = network;
    line->rng = rng_seeded(seed, stream);
    return line;
}

void delay_line_destroy(struct delay_line *line)
{
    if (!line)
        return;
    arrfree(line->bytes);
    arrfree(line->segments);
    free(line);
}

static uint64_t draw_delay_ns(struct delay_line *line)
{
    struct network network = line->network;
    double delay_ms =
        fmax(0, network.rtt_ms / 2 + network.jitter_ms * rng_between(&line->rng, -1, 1));
    double timeout_ms = LEAST_TIMEOUT_MS + network.rtt_ms;
    while (rng_between(&line->rng, 0, 100) < network.loss_percent) {
        delay_ms += timeout_ms;
        timeout_ms = fmin(2 * timeout_ms, LONGEST_TIMEOUT_MS);
    }
    return (uint64_t)llround(delay_ms * (double)NS_PER_MS);
}

/* Only once half is gone, so that each byte is moved about once. */
static void drop_taken(struct delay_line *line)
{
    if (!line->taken_bytes || line->taken_bytes < delay_line_size(line))
        return;
    arrdeln(line->bytes, 0, line->taken_bytes);
    arrdeln(line->segments, 0, line->taken_segments);
    line->taken_bytes = line->taken_segments = 0;
}

void delay_line_push(struct delay_line *line, struct bytes bytes, uint64_t now_ns)
{
    drop_taken(line);
    append_bytes(&line->bytes, bytes.data, bytes.size);
    for (size_t left = bytes.size; left;) {
        uint32_t size = left < SEGMENT_BYTES ? (uint32_t)left : SEGMENT_BYTES;
        uint64_t due_ns = now_ns + draw_delay_ns(line);
        left -= size;
        if (due_ns > line->last_due_ns)
            line->last_due_ns = due_ns;
        arrput(line->segments, ((struct segment){line->last_due_ns, size}));
    }
}

struct bytes delay_line_take(struct delay_line *line, uint64_t now_ns)
{
    size_t start = line->taken_bytes;
    while (delay_line_size(line) && line->segments[line->taken_segments].due_ns <= now_ns)
        line->taken_bytes += line->segments[line->taken_segments++].size;
    size_t size = line->taken_bytes - start;
    return (struct bytes){size ? line->bytes + start : NULL, size};
}

uint64_t delay_line_next_due_ns(const struct delay_line *line)
{
    return delay_line_size(line) ? line->segments[line->taken_segments].due_ns : UINT64_MAX;
}

size_t delay_line_size(const struct delay_line *line)
{
    return arrlenu(line->bytes) - line->taken_bytes;
}
