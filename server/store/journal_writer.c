#include <store/journal.h>

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <common/array.h>
#include <common/cli.h>
#include <common/log.h>
#include <proto/journal.pb-c.h>

#include "journal_format.h"
#include "worker.h"

enum {
    MAX_BACKLOG_BYTES = MAX_RECORD_BYTES
};

struct journal_writer {
    char *path;
    int fd;
    struct worker worker;
    uint64_t record_count; /* the tick thread's */

    /* Under the worker's lock. */
    uint8_t *backlog;
    bool is_finishing, has_failed;
};

/* Called with the lock held. */
static void give_up(struct journal_writer *writer, const char *cause)
{
    if (!writer->has_failed)
        log_error("the recording %s ends here: %s", writer->path, cause);
    writer->has_failed = true;
}

/* Returns 0, or an errno. */
static int write_all(int fd, const uint8_t *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(fd, bytes + done, size - done);
        if (written < 0)
            return errno;
        done += (size_t)written;
    }
    return 0;
}

/* Each tick goes to the kernel as it comes, where it outlives a crash of this process. */
static void *write_backlog(void *argument)
{
    struct journal_writer *writer = argument;
    int error = 0;
    worker_lock(&writer->worker);
    while (!error && (writer->backlog || !writer->is_finishing)) {
        if (!writer->backlog) {
            worker_wait(&writer->worker);
            continue;
        }
        uint8_t *bytes = writer->backlog;
        writer->backlog = NULL;
        worker_unlock(&writer->worker);
        error = write_all(writer->fd, bytes, arrlenu(bytes));
        arrfree(bytes);
        worker_lock(&writer->worker);
    }
    if (!error && fdatasync(writer->fd) != 0)
        error = errno;
    if (error)
        give_up(writer, strerror(error));
    worker_unlock(&writer->worker);
    return NULL;
}

static void append_record(struct journal_writer *writer, const Sl__JournalRecord *record)
{
    size_t body_bytes = sl__journal_record__get_packed_size(record);
    size_t record_bytes = sizeof(struct record_head) + body_bytes;
    worker_lock(&writer->worker);
    if (arrlenu(writer->backlog) + record_bytes > MAX_BACKLOG_BYTES)
        give_up(writer, "the disk has fallen too far behind");
    if (!writer->has_failed) {
        uint8_t *start = arraddnptr(writer->backlog, record_bytes);
        uint8_t *body = start + sizeof(struct record_head);
        sl__journal_record__pack(record, body);
        struct record_head head =
            record_head_of((struct bytes){body, body_bytes}, writer->record_count++);
        memcpy(start, &head, sizeof head);
    }
    worker_unlock_and_notify(&writer->worker);
}

static bool empty_if_journal(int fd, struct failure *failure)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return failed(failure, "it is not a regular file");
    if (flock(fd, LOCK_EX | LOCK_NB) != 0)
        return failed(failure, "it is in use by another server");

    char magic[JOURNAL_MAGIC_BYTES] = "";
    if (pread(fd, magic, sizeof magic, 0) != 0 && memcmp(magic, JOURNAL_MAGIC, sizeof magic) != 0)
        return failed(failure, "it exists, and is not a journal");
    return ftruncate(fd, 0) == 0 || failed(failure, "%s", strerror(errno));
}

static int open_for_recording(const char *path, struct failure *failure)
{
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd < 0)
        failed(failure, "%s", strerror(errno));
    else if (empty_if_journal(fd, failure))
        return fd;
    else
        close(fd);
    failed(failure, "cannot record to %s: %s", path, failure->text);
    return -1;
}

struct journal_writer *journal_create(const char *path, const struct journal_header *header,
                                      struct failure *failure)
{
    int fd = open_for_recording(path, failure);
    if (fd < 0)
        return NULL;
    struct journal_writer *writer = allocate_zeroed(1, sizeof *writer);
    writer->path = copy_text(path);
    writer->fd = fd;
    struct journal_preamble preamble = {.version = htole32(JOURNAL_VERSION)};
    memcpy(preamble.magic, JOURNAL_MAGIC, sizeof preamble.magic);
    append_bytes(&writer->backlog, &preamble, sizeof preamble);
    worker_start(&writer->worker, write_backlog, writer);

    Sl__JournalRecord__Start start = SL__JOURNAL_RECORD__START__INIT;
    start.tick_hz = header->tick_hz;
    start.seed = header->seed;
    start.content_fingerprint = header->content_fingerprint;
    start.rules_version = header->rules_version;
    start.release = (char *)RELEASE_VERSION;
    Sl__JournalRecord record = SL__JOURNAL_RECORD__INIT;
    record.body_case = SL__JOURNAL_RECORD__BODY_START;
    record.start = &start;
    append_record(writer, &record);
    return writer;
}

void journal_append(struct journal_writer *writer, const struct journal_tick *tick)
{
    Sl__JournalRecord__Tick body = SL__JOURNAL_RECORD__TICK__INIT;
    body.commands = (ProtobufCBinaryData){tick->commands.size, (uint8_t *)tick->commands.data};
    body.state_hash = tick->state_hash;
    Sl__JournalRecord record = SL__JOURNAL_RECORD__INIT;
    record.body_case = SL__JOURNAL_RECORD__BODY_TICK;
    record.tick = &body;
    append_record(writer, &record);
}

bool journal_finish(struct journal_writer *writer)
{
    Sl__JournalRecord__End end = SL__JOURNAL_RECORD__END__INIT;
    Sl__JournalRecord record = SL__JOURNAL_RECORD__INIT;
    record.body_case = SL__JOURNAL_RECORD__BODY_END;
    record.end = &end;
    append_record(writer, &record);

    worker_lock(&writer->worker);
    writer->is_finishing = true;
    worker_unlock_and_notify(&writer->worker);
    worker_join(&writer->worker);

    bool is_complete = !writer->has_failed;
    close(writer->fd);
    arrfree(writer->backlog);
    free(writer->path);
    free(writer);
    return is_complete;
}
