/* A journal, through the reader and into a world, as --replay takes it. Checksums would stop nearly
 * every mutation at the door, so each input is also tried with its checksums made right. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <common/memory.h>
#include <store/journal.h>
#include <world/world.h>

#include "../../server/store/journal_format.h"

static void mend_heads(uint8_t *bytes, size_t size)
{
    struct record_head head;
    uint64_t record_number = 0;
    for (size_t at = sizeof(struct journal_preamble); at + sizeof head <= size;) {
        memcpy(&head, bytes + at, sizeof head);
        struct bytes body = {bytes + at + sizeof head, le32toh(head.size)};
        if (body.size > size - at - sizeof head)
            return;
        head = record_head_of(body, record_number++);
        memcpy(bytes + at, &head, sizeof head);
        at += sizeof head + body.size;
    }
}

static void run_ticks(struct journal_reader *reader, const struct journal_header *header)
{
    static struct content *content;
    if (!content)
        content = content_load(WORLD, NULL, stderr);
    assert(content);
    struct world_options options = {
        .content = content, .tick_hz = header->tick_hz, .seed = header->seed, .aoi_threads = 1};
    struct world *world = world_create(&options, &(struct failure){0});
    if (!world)
        return;
    for (struct journal_tick tick; journal_read(reader, &tick) == JOURNAL_TICK;) {
        world_apply_commands(world, tick.commands);
        world_simulate(world);
        world_update_aoi(world);
        world_hash(world);
    }
    world_destroy(world);
}

static void replay(const uint8_t *bytes, size_t size)
{
    int fd = memfd_create("journal", MFD_CLOEXEC);
    ssize_t written = write(fd, bytes, size);
    assert(written == (ssize_t)size);
    char *path = format_text("/proc/self/fd/%d", fd);

    struct journal_header header;
    struct journal_reader *reader = journal_open(path, &header, &(struct failure){0});
    if (reader) {
        run_ticks(reader, &header);
        journal_close(reader);
    }
    free(path);
    close(fd);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    replay(data, size);
    uint8_t *mended = copy_bytes(data, size);
    mend_heads(mended, size);
    replay(mended, size);
    free(mended);
    return 0;
}
