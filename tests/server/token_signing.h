/* Makes JWTs as an account system would, with OpenSSL alone, so that libjwt is not its own judge.
 * The caller frees each string. */
#pragma once

#include <openssl/evp.h>

/* `header` and `claims` are JSON, and are not checked. */
char *token_unsigned(const char *header, const char *claims);
char *token_with_secret(const char *header, const char *claims, const char *secret);

/* With SHA-256, and an RSA or P-256 key. */
char *token_with_key(const char *header, const char *claims, EVP_PKEY *key);

char *public_pem(const EVP_PKEY *key);

#define HEADER(algorithm) "{\"alg\":\"" algorithm "\",\"typ\":\"JWT\"}"

/* It expires in the year 2100. */
#define CLAIMS(account, name) "{\"sub\":\"" account "\",\"name\":\"" name "\",\"exp\":4102444800}"

#define SECRET "a secret of thirty-two bytes or more"
