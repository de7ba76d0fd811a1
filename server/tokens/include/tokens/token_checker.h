/* Checks tokens on a thread of its own, in the order asked, so that a storm of logins never holds
 * up the tick. Every call is for the tick's thread. The caller bounds the queue: it has at most one
 * check for each open connection. */
#pragma once

#include <tokens/token_key.h>

struct token_checker;
struct token_check;

/* The key outlives it. */
struct token_checker *token_checker_create(const struct token_key *key);
void token_checker_destroy(struct token_checker *checker);

/* Copies the token. The check lasts until it is taken or cancelled. `owner` is not NULL. */
struct token_check *token_checker_submit(struct token_checker *checker, struct bytes token,
                                         void *owner);
void token_checker_cancel(struct token_checker *checker, struct token_check *check);

/* Takes the oldest finished check, and gives its owner. NULL when there is none. */
void *token_checker_take(struct token_checker *checker, struct token_result *result);

/* Waits until every check is finished. For lock-step. */
void token_checker_wait(struct token_checker *checker);
