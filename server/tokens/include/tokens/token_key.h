/* Login tokens: JWTs that an account system signs, and that we check with its key. */
#pragma once

#include <stdint.h>

#include <common/bytes.h>
#include <common/failure.h>
#include <common/text_file.h>

enum {
    MAX_ACCOUNT_BYTES = 255,
    MAX_TOKEN_NAME_BYTES = 255, /* the rules for a player's name are stricter */
    TOKEN_CLOCK_SKEW_S = 60,    /* by which `nbf` may lie ahead of our clock */
};

struct token_key;

/* A public key or certificate (RSA or ECDSA), or one line that is a shared secret. The key decides
 * the one algorithm that tokens may use. A failure starts with the file's name. */
struct token_key *token_key_read(const char *path, struct failure *failure);
struct token_key *token_key_parse(const struct text_file *file, struct failure *failure);
void token_key_free(struct token_key *key);

/* Such as "HS256". */
const char *token_key_algorithm(const struct token_key *key);

enum token_status {
    TOKEN_VALID,
    TOKEN_EXPIRED, /* and otherwise signed as it should be */
    TOKEN_INVALID,
};

struct token_result {
    enum token_status status;
    const char *fault; /* of an invalid one, for people; lasts as long as the key */
    char account[MAX_ACCOUNT_BYTES + 1], name[MAX_TOKEN_NAME_BYTES + 1]; /* of a valid one */
};

/* Safe on any thread. With a public key it takes up to a millisecond or two. */
struct token_result token_verify(const struct token_key *key, struct bytes token,
                                 int64_t now_unix_s);
