#include <tokens/token_checker.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <utlist.h>

#include <common/memory.h>
#include <common/thread.h>

struct token_check {
    void *owner; /* NULL if it was cancelled while it ran */
    uint8_t *token;
    size_t token_bytes;
    bool is_finished;
    struct token_result result;
    struct token_check *prev, *next;
};

struct token_checker {
    const struct token_key *key;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;

    /* Under the lock. A check is in one of the two lists, or is the running one. */
    struct token_check *waiting, *running, *finished;
    bool is_stopping;
};

static void free_check(struct token_check *check)
{
    explicit_bzero(check->token, check->token_bytes);
    free(check->token);
    free(check);
}

/* Called with the lock, which it gives up meanwhile. */
static void run_next(struct token_checker *checker)
{
    struct token_check *check = checker->running = checker->waiting;
    DL_DELETE(checker->waiting, check);
    pthread_mutex_unlock(&checker->lock);
    check->result =
        token_verify(checker->key, (struct bytes){check->token, check->token_bytes}, time(NULL));
    pthread_mutex_lock(&checker->lock);

    checker->running = NULL;
    check->is_finished = true;
    if (check->owner)
        DL_APPEND(checker->finished, check);
    else
        free_check(check);
    pthread_cond_broadcast(&checker->changed);
}

static void *run_checks(void *context)
{
    struct token_checker *checker = context;
    pthread_mutex_lock(&checker->lock);
    while (!checker->is_stopping) {
        if (checker->waiting)
            run_next(checker);
        else
            pthread_cond_wait(&checker->changed, &checker->lock);
    }
    pthread_mutex_unlock(&checker->lock);
    return NULL;
}

struct token_checker *token_checker_create(const struct token_key *key)
{
    struct token_checker *checker = allocate_zeroed(1, sizeof *checker);
    checker->key = key;
    pthread_mutex_init(&checker->lock, NULL);
    pthread_cond_init(&checker->changed, NULL);
    if (thread_start(&checker->thread, run_checks, checker) != 0)
        abort_out_of_memory();
    return checker;
}

static void free_list(struct token_check *list)
{
    struct token_check *check, *next;
    DL_FOREACH_SAFE (list, check, next)
        free_check(check);
}

void token_checker_destroy(struct token_checker *checker)
{
    pthread_mutex_lock(&checker->lock);
    checker->is_stopping = true;
    pthread_cond_broadcast(&checker->changed);
    pthread_mutex_unlock(&checker->lock);
    pthread_join(checker->thread, NULL);

    free_list(checker->waiting);
    free_list(checker->finished);
    pthread_cond_destroy(&checker->changed);
    pthread_mutex_destroy(&checker->lock);
    free(checker);
}

struct token_check *token_checker_submit(struct token_checker *checker, struct bytes token,
                                         void *owner)
{
    struct token_check *check = allocate_zeroed(1, sizeof *check);
    check->owner = owner;
    check->token = copy_bytes(token.data, token.size);
    check->token_bytes = token.size;
    pthread_mutex_lock(&checker->lock);
    DL_APPEND(checker->waiting, check);
    pthread_cond_broadcast(&checker->changed);
    pthread_mutex_unlock(&checker->lock);
    return check;
}

void token_checker_cancel(struct token_checker *checker, struct token_check *check)
{
    pthread_mutex_lock(&checker->lock);
    if (check == checker->running) {
        check->owner = NULL;
    } else {
        struct token_check **list = check->is_finished ? &checker->finished : &checker->waiting;
        DL_DELETE(*list, check);
        free_check(check);
    }
    pthread_mutex_unlock(&checker->lock);
}

void *token_checker_take(struct token_checker *checker, struct token_result *result)
{
    pthread_mutex_lock(&checker->lock);
    struct token_check *check = checker->finished;
    if (check)
        DL_DELETE(checker->finished, check);
    pthread_mutex_unlock(&checker->lock);
    if (!check)
        return NULL;
    void *owner = check->owner;
    *result = check->result;
    free_check(check);
    return owner;
}

void token_checker_wait(struct token_checker *checker)
{
    pthread_mutex_lock(&checker->lock);
    while (checker->waiting || checker->running)
        pthread_cond_wait(&checker->changed, &checker->lock);
    pthread_mutex_unlock(&checker->lock);
}
