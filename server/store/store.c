/* The store's thread works in rounds: it takes all that was asked, writes it in one transaction,
 * and answers the logins. The slower the disk, the larger the batches. */
#include <store/store.h>

#include <common/array.h>
#include <common/clock.h>
#include <common/log.h>
#include <proto/text.h>

#include "database.h"
#include "partings.h"
#include "worker.h"

static const uint64_t RETRY_INTERVAL_NS = NS_PER_S;
static const uint64_t STUCK_AFTER_NS = 5 * NS_PER_S;

struct login {
    uint64_t ticket;
    struct credentials credentials;
};

struct requests {
    struct changes changes;
    struct login *logins;
    bool is_awaited; /* so a failed write is retried at once */
    bool is_last;
};

struct progress {
    uint64_t saved_through_id;
    size_t unwritten_count;
    bool is_failing;
    struct failure failure;
    uint64_t writes, failed_writes, writing_ns;
};

/* What only the store's thread touches. */
struct disk {
    struct database *database;
    struct changes unwritten;
    struct progress progress;
    uint64_t retry_at_ns;
    bool failure_was_logged;
    struct log_limit write_log, login_log;
};

struct store {
    struct disk disk;
    struct worker worker;

    /* Under the worker's lock. */
    struct requests requests;
    struct login_result *results;
    struct progress progress;
    uint64_t round_began_ns; /* 0 between rounds */

    /* The tick thread's. */
    Sl__Guilds *guilds;
    size_t open_login_count;
    struct parting *partings;
};

/* ---- The store's thread ---- */

static void note_failed_write(struct disk *disk)
{
    disk->progress.failed_writes++;
    disk->retry_at_ns = monotonic_ns() + RETRY_INTERVAL_NS;
    log_limited_warning(&disk->write_log, "cannot save: %s; play goes on, and saving is retried",
                        disk->progress.failure.text);
    disk->failure_was_logged |= !disk->write_log.skipped;
}

static void note_good_write(struct disk *disk)
{
    if (disk->unwritten.through_save_id)
        disk->progress.saved_through_id = disk->unwritten.through_save_id;
    changes_clear(&disk->unwritten);
    if (disk->failure_was_logged)
        log_info("saving works again");
    disk->failure_was_logged = false;
}

static void write_batch(struct disk *disk, const struct credentials *const *new_accounts)
{
    struct progress *progress = &disk->progress;
    uint64_t began_ns = monotonic_ns();
    progress->is_failing = !database_write(disk->database, &disk->unwritten, new_accounts,
                                           arrlenu(new_accounts), &progress->failure);
    progress->writes++;
    progress->writing_ns += monotonic_ns() - began_ns;
    if (progress->is_failing)
        note_failed_write(disk);
    else
        note_good_write(disk);
}

static void write_if_due(struct disk *disk, const struct requests *requests)
{
    const struct credentials **new_accounts = NULL;
    for (size_t i = 0; i < arrlenu(requests->logins); i++)
        if (!database_has_account(disk->database, &requests->logins[i].credentials))
            arrput(new_accounts, &requests->logins[i].credentials);

    bool is_due = disk->progress.is_failing
                      ? requests->is_awaited || monotonic_ns() >= disk->retry_at_ns
                      : new_accounts || disk->unwritten.through_save_id;
    if (is_due)
        write_batch(disk, new_accounts);
    disk->progress.unwritten_count = changes_count(&disk->unwritten);
    arrfree(new_accounts);
}

static struct login_result answer_login(struct disk *disk, struct login *login)
{
    struct failure failure;
    struct login_result result = {.ticket = login->ticket};
    result.outcome = database_log_in(disk->database, &login->credentials, &disk->unwritten,
                                     &result.player, &failure);
    if (result.outcome == LOGIN_UNAVAILABLE)
        log_limited_warning(&disk->login_log, "refused a login: %s", failure.text);
    free(login->credentials.name);
    free(login->credentials.name_fold);
    return result;
}

static bool has_requests(const struct store *store)
{
    const struct requests *requests = &store->requests;
    return requests->changes.through_save_id || requests->logins || requests->is_awaited;
}

static struct requests begin_round(struct store *store)
{
    const struct disk *disk = &store->disk;
    worker_lock(&store->worker);
    while (!has_requests(store) && !disk->progress.is_failing)
        worker_wait(&store->worker);
    while (!has_requests(store) && monotonic_ns() < disk->retry_at_ns)
        worker_wait_until(&store->worker, disk->retry_at_ns);
    struct requests requests = store->requests;
    store->requests = (struct requests){0};
    store->round_began_ns = monotonic_ns();
    worker_unlock(&store->worker);
    return requests;
}

static void end_round(struct store *store, const struct login_result *results)
{
    worker_lock(&store->worker);
    for (size_t i = 0; i < arrlenu(results); i++)
        arrput(store->results, results[i]);
    store->progress = store->disk.progress;
    store->round_began_ns = 0;
    worker_unlock_and_notify(&store->worker);
}

static void *serve_requests(void *argument)
{
    struct store *store = argument;
    struct requests requests;
    do {
        requests = begin_round(store);
        changes_absorb(&store->disk.unwritten, &requests.changes);
        write_if_due(&store->disk, &requests);

        struct login_result *results = NULL;
        for (size_t i = 0; i < arrlenu(requests.logins); i++)
            arrput(results, answer_login(&store->disk, &requests.logins[i]));
        end_round(store, results);
        arrfree(results);
        arrfree(requests.logins);
    } while (!requests.is_last);
    return NULL;
}

/* ---- The tick thread ---- */

struct store *store_open(const char *path, struct failure *failure)
{
    if (sodium_init() < 0) {
        failed(failure, "cannot start libsodium");
        return NULL;
    }
    struct database *database = database_open(path, failure);
    Sl__Guilds *guilds = database ? database_read_guilds(database, failure) : NULL;
    if (!guilds) {
        if (database)
            database_close(database);
        failed(failure, "cannot use the database %s: %s", path, failure->text);
        return NULL;
    }
    struct store *store = allocate_zeroed(1, sizeof *store);
    store->disk.database = database;
    store->guilds = guilds;
    worker_start(&store->worker, serve_requests, store);
    return store;
}

bool store_close(struct store *store)
{
    worker_lock(&store->worker);
    store->requests.is_awaited = store->requests.is_last = true;
    worker_unlock_and_notify(&store->worker);
    worker_join(&store->worker);

    size_t lost_count = store->progress.unwritten_count;
    if (lost_count)
        log_error("could not save %zu players and friendships: %s", lost_count,
                  store->progress.failure.text);
    for (size_t i = 0; i < arrlenu(store->results); i++)
        sl__player_record__free_unpacked(store->results[i].player, NULL);
    arrfree(store->results);
    arrfree(store->partings);
    changes_clear(&store->disk.unwritten);
    sl__guilds__free_unpacked(store->guilds, NULL);
    database_close(store->disk.database);
    free(store);
    return !lost_count;
}

const Sl__Guilds *store_guilds(const struct store *store)
{
    return store->guilds;
}

void store_save(struct store *store, const Sl__Save *save)
{
    partings_note(&store->partings, save, store->open_login_count);
    worker_lock(&store->worker);
    changes_add(&store->requests.changes, save);
    worker_unlock_and_notify(&store->worker);
}

uint64_t store_saved_through_id(struct store *store)
{
    worker_lock(&store->worker);
    uint64_t id = store->progress.saved_through_id;
    worker_unlock(&store->worker);
    return id;
}

bool store_begin_login(struct store *store, uint64_t ticket, const char *name, struct bytes key)
{
    if (store->open_login_count == STORE_MAX_LOGINS)
        return false;
    store->open_login_count++;

    struct login login = {ticket,
                          {.name = copy_text(name), .name_fold = name_fold(bytes_of_text(name))}};
    crypto_generichash(login.credentials.key_hash, sizeof login.credentials.key_hash, key.data,
                       key.size, NULL, 0);
    worker_lock(&store->worker);
    arrput(store->requests.logins, login);
    worker_unlock_and_notify(&store->worker);
    return true;
}

bool store_take_login(struct store *store, struct login_result *result)
{
    worker_lock(&store->worker);
    bool is_ready = arrlenu(store->results) > 0;
    if (is_ready) {
        *result = store->results[0];
        arrdel(store->results, 0);
        store->open_login_count--;
    }
    worker_unlock(&store->worker);
    if (is_ready)
        partings_apply(&store->partings, result->player);
    return is_ready;
}

void store_wait(struct store *store)
{
    worker_lock(&store->worker);
    if (has_requests(store) || store->progress.is_failing)
        store->requests.is_awaited = true;
    worker_unlock_and_notify(&store->worker);

    worker_lock(&store->worker);
    while (has_requests(store) || store->round_began_ns)
        worker_wait(&store->worker);
    worker_unlock(&store->worker);
}

bool store_is_healthy(struct store *store, struct failure *failure)
{
    worker_lock(&store->worker);
    uint64_t round_ns = store->round_began_ns ? monotonic_ns() - store->round_began_ns : 0;
    bool healthy = true;
    if (round_ns > STUCK_AFTER_NS)
        healthy = failed(failure, "the disk has not answered for %.0f s", ns_to_s(round_ns));
    else if (store->progress.is_failing)
        healthy = failed(failure, "cannot save: %s", store->progress.failure.text);
    worker_unlock(&store->worker);
    return healthy;
}

void store_report(struct store *store, struct counter **counters)
{
    worker_lock(&store->worker);
    struct progress progress = store->progress;
    size_t queued_count = changes_count(&store->requests.changes) + progress.unwritten_count;
    worker_unlock(&store->worker);

    struct failure failure;
    counter_add(counters, "store_healthy", "1 while saving works.",
                store_is_healthy(store, &failure));
    counter_add(counters, "store_queued_changes", "Players and friendships waiting to be written.",
                (double)queued_count);
    counter_add(counters, "store_queued_logins", "Logins waiting for the store.",
                (double)store->open_login_count);
    counter_add(counters, "store_writes_total", "Transactions tried.", (double)progress.writes);
    counter_add(counters, "store_failed_writes_total", "Transactions that failed.",
                (double)progress.failed_writes);
    counter_add(counters, "store_write_seconds_total", "Time spent in transactions.",
                ns_to_s(progress.writing_ns));
}
