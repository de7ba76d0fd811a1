/* The store's thread works in rounds: it takes all that was asked, reads what the logins need,
 * writes everything in one transaction, and answers. The slower the disk, the larger the batches.
 */
#include <store/store.h>

#include <inttypes.h>

#include <sodium.h>

#include <common/array.h>
#include <common/clock.h>
#include <common/log.h>
#include <common/worker.h>
#include <proto/text.h>

#include "database.h"
#include "ended_friendships.h"

/* How often a failed write is tried again, and an idle database is checked. */
static const uint64_t RETRY_INTERVAL_NS = NS_PER_S;
static const uint64_t STUCK_AFTER_NS = 5 * NS_PER_S;

enum {
    /* A login may wait for our hand-off, and then lose a race for the player to another node. */
    MAX_WRITES_PER_ROUND = 3
};

struct requests {
    struct changes changes;
    struct login *logins;
    bool is_awaited; /* so a failed write is retried at once */
    bool is_last;
};

struct progress {
    uint64_t saved_through_id, saved_through_sanction_serial, saved_through_hand_off_serial;
    size_t unwritten_count;
    bool is_failing;
    struct failure failure;
    uint64_t writes, failed_writes, fenced_saves, statements, writing_ns;
};

/* What only the store's thread touches. */
struct disk {
    struct database database;
    struct changes unwritten;
    struct progress progress;
    uint64_t retry_at_ns;
    bool failure_was_logged;
    struct log_limit write_log, login_log, fence_log;
};

struct store {
    struct disk disk;
    struct worker worker;
    bool is_node;

    /* Under the worker's lock. */
    struct requests requests;
    struct login_result *results;
    struct progress progress;
    uint64_t round_began_ns; /* 0 between rounds */

    /* The tick thread's. */
    Sl__Guilds *guilds;
    size_t open_login_count;
    uint64_t last_sanction_serial, last_hand_off_serial;
    struct ended_friendship *ended_friendships;
};

/* ---- The store's thread ---- */

static void note_failure(struct disk *disk)
{
    disk->progress.is_failing = true;
    log_limited_warning(&disk->write_log, "cannot save: %s; play goes on, and saving is retried",
                        disk->progress.failure.text);
    disk->failure_was_logged |= !disk->write_log.skipped;
}

static void note_good_write(struct disk *disk)
{
    struct progress *progress = &disk->progress;
    progress->is_failing = false;
    if (disk->unwritten.through_save_id)
        progress->saved_through_id = disk->unwritten.through_save_id;
    if (disk->unwritten.through_sanction_serial)
        progress->saved_through_sanction_serial = disk->unwritten.through_sanction_serial;
    if (disk->unwritten.through_hand_off_serial)
        progress->saved_through_hand_off_serial = disk->unwritten.through_hand_off_serial;
    changes_clear(&disk->unwritten);
    if (disk->failure_was_logged)
        log_info("saving works again");
    disk->failure_was_logged = false;

    if (disk->database.fenced_save_count > progress->fenced_saves)
        log_limited_warning(&disk->fence_log,
                            "left out the saves of %" PRIu64 " players that are no longer ours",
                            disk->database.fenced_save_count - progress->fenced_saves);
    progress->fenced_saves = disk->database.fenced_save_count;
}

static void write_batch(struct disk *disk, struct login *logins)
{
    struct progress *progress = &disk->progress;
    uint64_t began_ns = monotonic_ns();
    bool written = database_write(&disk->database, &disk->unwritten, logins, arrlenu(logins),
                                  &progress->failure);
    progress->writes++;
    progress->failed_writes += !written;
    progress->writing_ns += monotonic_ns() - began_ns;
    disk->retry_at_ns = monotonic_ns() + RETRY_INTERVAL_NS;
    if (written)
        note_good_write(disk);
    else
        note_failure(disk);
}

static void check_database(struct disk *disk)
{
    if (!sql_check(disk->database.sql, &disk->progress.failure))
        note_failure(disk);
    disk->retry_at_ns = monotonic_ns() + RETRY_INTERVAL_NS;
}

/* Returns whether any of them needs something written. */
static bool decide_logins(struct disk *disk, struct login *logins)
{
    database_decide_logins(&disk->database, &disk->unwritten, logins, arrlenu(logins));
    for (size_t i = 0; i < arrlenu(logins); i++)
        if (logins[i].need != NEEDS_NOTHING)
            return true;
    return false;
}

static void do_round(struct disk *disk, struct requests *requests)
{
    struct login *logins = requests->logins;
    changes_absorb(&disk->unwritten, &requests->changes);
    bool was_failing = disk->progress.is_failing, has_needs = decide_logins(disk, logins);

    bool retry_is_due = monotonic_ns() >= disk->retry_at_ns;
    if (disk->progress.is_failing ? requests->is_awaited || retry_is_due
                                  : has_needs || !changes_are_empty(&disk->unwritten))
        write_batch(disk, logins);
    else if (retry_is_due)
        check_database(disk);
    for (int writes = 1; has_needs && !disk->progress.is_failing; writes++) {
        has_needs = decide_logins(disk, logins) && writes < MAX_WRITES_PER_ROUND;
        if (has_needs)
            write_batch(disk, logins);
    }
    /* A connection that was lost while idle shows only when it is used, and there is no next round.
     */
    if (requests->is_last && disk->progress.is_failing && !was_failing)
        write_batch(disk, NULL);
    disk->progress.statements = disk->database.sql->statement_count;
    disk->progress.unwritten_count = changes_count(&disk->unwritten);

    for (size_t i = 0; i < arrlenu(logins); i++)
        if (logins[i].result.outcome == LOGIN_UNAVAILABLE)
            log_limited_warning(&disk->login_log, "refused a login: %s", logins[i].failure.text);
}

static bool has_requests(const struct store *store)
{
    const struct requests *requests = &store->requests;
    return !changes_are_empty(&requests->changes) || requests->logins || requests->is_awaited;
}

/* On a node nobody waits for an ordinary save, since groups change in transactions of their own. So
 * it goes with the next write, or within a second, and each node need not commit in every tick. */
static bool has_urgent_requests(const struct store *store)
{
    const struct requests *requests = &store->requests;
    if (!store->is_node)
        return has_requests(store);
    return requests->logins || requests->is_awaited || requests->changes.through_hand_off_serial ||
           requests->changes.through_sanction_serial;
}

static struct requests begin_round(struct store *store)
{
    worker_lock(&store->worker);
    while (!has_urgent_requests(store) && monotonic_ns() < store->disk.retry_at_ns)
        worker_wait_until(&store->worker, store->disk.retry_at_ns);
    struct requests requests = store->requests;
    store->requests = (struct requests){0};
    store->round_began_ns = monotonic_ns();
    worker_unlock(&store->worker);
    return requests;
}

static void end_round(struct store *store, struct login *logins)
{
    worker_lock(&store->worker);
    for (size_t i = 0; i < arrlenu(logins); i++)
        arrput(store->results, logins[i].result);
    store->progress = store->disk.progress;
    store->round_began_ns = 0;
    worker_unlock_and_notify(&store->worker);

    for (size_t i = 0; i < arrlenu(logins); i++) {
        free(logins[i].credentials.name);
        free(logins[i].credentials.name_fold);
        free(logins[i].credentials.account);
    }
    arrfree(logins);
}

static void *serve_requests(void *argument)
{
    struct store *store = argument;
    struct requests requests;
    do {
        requests = begin_round(store);
        do_round(&store->disk, &requests);
        end_round(store, requests.logins);
    } while (!requests.is_last);
    return NULL;
}

/* ---- The tick thread ---- */

struct store *store_open(const char *location, struct failure *failure)
{
    return store_open_as_node(location, 0, failure);
}

struct store *store_open_as_node(const char *url, int64_t node_id, struct failure *failure)
{
    if (sodium_init() < 0) {
        failed(failure, "cannot start libsodium");
        return NULL;
    }
    struct database database;
    if (!database_open(&database, url, node_id, failure))
        return NULL;
    Sl__Guilds *guilds = database_read_guilds(&database, failure);
    if (!guilds) {
        database_close(&database);
        return NULL;
    }
    struct store *store = allocate_zeroed(1, sizeof *store);
    store->disk.database = database;
    store->disk.retry_at_ns = monotonic_ns() + RETRY_INTERVAL_NS;
    store->is_node = node_id != 0;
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

    struct disk *disk = &store->disk;
    bool had_gone = database_rescue(&disk->database, &disk->unwritten);
    size_t lost_count = store->progress.unwritten_count;
    if (lost_count && !had_gone)
        log_error("could not save %zu players and friendships: %s", lost_count,
                  store->progress.failure.text);
    for (size_t i = 0; i < arrlenu(store->results); i++) {
        sl__player_record__free_unpacked(store->results[i].player, NULL);
        free(store->results[i].account);
    }
    arrfree(store->results);
    arrfree(store->ended_friendships);
    changes_clear(&disk->unwritten);
    sl__guilds__free_unpacked(store->guilds, NULL);
    database_close(&disk->database);
    free(store);
    return !lost_count && !had_gone;
}

const Sl__Guilds *store_guilds(const struct store *store)
{
    return store->guilds;
}

void store_save(struct store *store, const Sl__Save *save)
{
    ended_friendships_note(&store->ended_friendships, save, store->open_login_count);
    worker_lock(&store->worker);
    changes_add_save(&store->requests.changes, save);
    if (has_urgent_requests(store))
        worker_unlock_and_notify(&store->worker);
    else
        worker_unlock(&store->worker);
}

uint64_t store_saved_through_id(struct store *store)
{
    worker_lock(&store->worker);
    uint64_t id = store->progress.saved_through_id;
    worker_unlock(&store->worker);
    return id;
}

uint64_t store_set_sanction(struct store *store, enum sanction sanction, const char *name,
                            int64_t until_unix_s)
{
    char *folded = name_fold(bytes_of_text(name));
    worker_lock(&store->worker);
    changes_add_sanction(&store->requests.changes, ++store->last_sanction_serial, sanction, folded,
                         until_unix_s);
    worker_unlock_and_notify(&store->worker);
    free(folded);
    return store->last_sanction_serial;
}

uint64_t store_sanctions_saved_through(struct store *store)
{
    worker_lock(&store->worker);
    uint64_t serial = store->progress.saved_through_sanction_serial;
    worker_unlock(&store->worker);
    return serial;
}

static struct secret_hash hash_of(struct bytes secret)
{
    struct secret_hash hash;
    crypto_generichash(hash.bytes, sizeof hash.bytes, secret.data, secret.size, NULL, 0);
    return hash;
}

uint64_t store_hand_off(struct store *store, const Sl__PlayerRecord *player, int64_t node_id,
                        struct bytes secret)
{
    worker_lock(&store->worker);
    changes_add_hand_off(&store->requests.changes, ++store->last_hand_off_serial, player, node_id,
                         hash_of(secret));
    worker_unlock_and_notify(&store->worker);
    return store->last_hand_off_serial;
}

uint64_t store_hand_offs_saved_through(struct store *store)
{
    worker_lock(&store->worker);
    uint64_t serial = store->progress.saved_through_hand_off_serial;
    worker_unlock(&store->worker);
    return serial;
}

static bool begin_login(struct store *store, uint64_t ticket, const char *name, const char *account,
                        struct credentials credentials)
{
    if (store->open_login_count == STORE_MAX_LOGINS)
        return false;
    store->open_login_count++;

    credentials.name = copy_text(name);
    credentials.name_fold = name_fold(bytes_of_text(name));
    credentials.account = account ? copy_text(account) : NULL;
    struct login login = {credentials, .result = {.ticket = ticket, .outcome = LOGIN_UNAVAILABLE}};
    worker_lock(&store->worker);
    arrput(store->requests.logins, login);
    worker_unlock_and_notify(&store->worker);
    return true;
}

bool store_begin_token_login(struct store *store, uint64_t ticket, const char *name,
                             const char *account, struct bytes key, bool may_create)
{
    return begin_login(store, ticket, name, account,
                       (struct credentials){.key_hash = hash_of(key), .may_create = may_create});
}

bool store_begin_login(struct store *store, uint64_t ticket, const char *name, struct bytes key,
                       bool may_create)
{
    return store_begin_token_login(store, ticket, name, NULL, key, may_create);
}

bool store_begin_arrival(struct store *store, uint64_t ticket, const char *name,
                         struct bytes secret)
{
    return begin_login(store, ticket, name, NULL,
                       (struct credentials){secret.size ? PROOF_TICKET : PROOF_GIVEN,
                                            .key_hash = hash_of(secret)});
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
        ended_friendships_apply(&store->ended_friendships, result->player);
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
    counter_add(counters, "store_queued_changes",
                "Players, friendships, bans and mutes waiting to be written.",
                (double)queued_count);
    counter_add(counters, "store_queued_logins", "Logins waiting for the store.",
                (double)store->open_login_count);
    counter_add(counters, "store_writes_total", "Transactions tried.", (double)progress.writes);
    counter_add(counters, "store_failed_writes_total", "Transactions that failed.",
                (double)progress.failed_writes);
    counter_add(counters, "store_statements_total", "SQL statements for saves and logins.",
                (double)progress.statements);
    counter_add(counters, "store_fenced_saves_total",
                "Saves left out because the player was no longer this server's.",
                (double)progress.fenced_saves);
    counter_add(counters, "store_write_seconds_total", "Time spent in transactions.",
                ns_to_s(progress.writing_ns));
}
