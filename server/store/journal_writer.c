#include <store/journal.h>

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include <common/array.h>
#include <common/cli.h>
#include <common/log.h>
#include <proto/journal.pb-c.h>

#include "journal_format.h"
#include <common/worker.h>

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

static size_t size_of_record(const Sl__JournalRecord *record)
{
    return sizeof(struct record_head) + sl__journal_record__get_packed_size(record);
}

static void add_to_backlog(struct journal_writer *writer, const Sl__JournalRecord *record)
{
    size_t record_bytes = size_of_record(record);
    uint8_t *start = arraddnptr(writer->backlog, record_bytes);
    uint8_t *body = start + sizeof(struct record_head);
    size_t body_bytes = sl__journal_record__pack(record, body);
    struct record_head head =
        record_head_of((struct bytes){body, body_bytes}, writer->record_count++);
    memcpy(start, &head, sizeof head);
}

static void append_record(struct journal_writer *writer, const Sl__JournalRecord *record)
{
    worker_lock(&writer->worker);
    if (arrlenu(writer->backlog) + size_of_record(record) > MAX_BACKLOG_BYTES)
        give_up(writer, "the disk has fallen too far behind");
    if (!writer->has_failed)
        add_to_backlog(writer, record);
    worker_unlock_and_notify(&writer->worker);
}

/* An empty file still takes one. */
static size_t count_pieces(const struct content_file *file)
{
    return file->size / MAX_FILE_PIECE_BYTES + 1;
}

static void add_file(struct journal_writer *writer, const struct content_file *file)
{
    for (size_t i = 0; i < count_pieces(file); i++) {
        size_t offset = i * MAX_FILE_PIECE_BYTES;
        Sl__JournalRecord__File piece = SL__JOURNAL_RECORD__FILE__INIT;
        piece.name = (char *)file->name;
        piece.text.len = MIN(file->size - offset, MAX_FILE_PIECE_BYTES);
        piece.text.data = piece.text.len ? (uint8_t *)file->bytes + offset : NULL;
        Sl__JournalRecord record = SL__JOURNAL_RECORD__INIT;
        record.body_case = SL__JOURNAL_RECORD__BODY_FILE;
        record.file = &piece;
        add_to_backlog(writer, &record);
    }
}

static void add_header(struct journal_writer *writer, const struct journal_header *header)
{
    struct journal_preamble preamble = {.version = htole32(JOURNAL_VERSION)};
    memcpy(preamble.magic, JOURNAL_MAGIC, sizeof preamble.magic);
    append_bytes(&writer->backlog, &preamble, sizeof preamble);

    const struct content_bundle *content = &header->content;
    Sl__JournalRecord__Start start = SL__JOURNAL_RECORD__START__INIT;
    start.tick_hz = header->tick_hz;
    start.seed = header->seed;
    start.content_fingerprint = header->content_fingerprint;
    start.rules_version = header->rules_version;
    start.release = (char *)RELEASE_VERSION;
    for (size_t i = 0; i < content->file_count; i++)
        start.file_record_count += (uint32_t)count_pieces(&content->files[i]);
    start.data_folder = (char *)content->data_folder;
    start.map_path = (char *)content->map_path;
    start.sync_mode = (char *)header->sync.mode;
    start.n_tolerances_m = MAX_VIEW_LEVELS;
    start.tolerances_m = (float *)header->sync.tolerances_m;
    start.budget_bytes_s = header->sync.budget_bytes_s;
    Sl__JournalRecord record = SL__JOURNAL_RECORD__INIT;
    record.body_case = SL__JOURNAL_RECORD__BODY_START;
    record.start = &start;
    add_to_backlog(writer, &record);
    for (size_t i = 0; i < content->file_count; i++)
        add_file(writer, &content->files[i]);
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
    /* Written at once, since the content may be larger than the backlog's limit. */
    add_header(writer, header);
    int error = write_all(fd, writer->backlog, arrlenu(writer->backlog));
    arrfree(writer->backlog);
    if (error) {
        failed(failure, "cannot record to %s: %s", path, strerror(error));
        close(fd);
        free(writer);
        return NULL;
    }
    writer->path = copy_text(path);
    writer->fd = fd;
    worker_start(&writer->worker, write_backlog, writer);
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
