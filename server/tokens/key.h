/* What a token key holds. */
#pragma once

#include <jwt.h>

struct token_key {
    jwt_alg_t algorithm;
    char *material;        /* as libjwt takes it: the secret, or a public key in PEM */
    char *wrong_algorithm; /* the fault of a token that names another */
};
