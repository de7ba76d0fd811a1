/* Reading a key. Whatever is not a public key becomes a shared secret, so a public key in a form
 * that we don't read must be refused: anyone who had it could otherwise sign tokens. */
#include <tokens/token_key.h>

#include <stdlib.h>
#include <string.h>

#include <openssl/pem.h>
#include <sodium.h>

#include <common/log.h>
#include <common/memory.h>

#include "key.h"

enum {
    MAX_KEY_FILE_BYTES = 64 << 10,
    SAFE_SECRET_BYTES = 32,
    MIN_RSA_BITS = 2048,
};

static const char BLANKS[] = " \t\n";

/* Keeps OpenSSL from asking for a pass phrase on the terminal. */
static char no_pass_phrase[] = "";

static EVP_PKEY *parse_pem(const char *text)
{
    BIO *input = BIO_new_mem_buf(text, -1);
    EVP_PKEY *public_key = NULL;
    if (strstr(text, "-----BEGIN CERTIFICATE")) {
        X509 *certificate = PEM_read_bio_X509(input, NULL, NULL, no_pass_phrase);
        public_key = certificate ? X509_get_pubkey(certificate) : NULL;
        X509_free(certificate);
    } else {
        public_key = PEM_read_bio_PUBKEY(input, NULL, NULL, no_pass_phrase);
    }
    BIO_free(input);
    return public_key;
}

/* Some consoles show a key or a certificate as PEM's base64, without the lines around it. */
static EVP_PKEY *parse_bare_base64(const char *text)
{
    size_t length = strlen(text), size = 0;
    uint8_t *der = allocate_zeroed(length + 1, 1);
    if (sodium_base642bin(der, length, text, length, BLANKS, &size, NULL,
                          sodium_base64_VARIANT_ORIGINAL) != 0)
        size = 0;
    X509 *certificate = d2i_X509(NULL, &(const uint8_t *){der}, (long)size);
    EVP_PKEY *public_key = certificate ? X509_get_pubkey(certificate)
                                       : d2i_PUBKEY(NULL, &(const uint8_t *){der}, (long)size);
    X509_free(certificate);
    free(der);
    return public_key;
}

static jwt_alg_t algorithm_of(const EVP_PKEY *public_key)
{
    static const struct {
        const char *curve;
        jwt_alg_t algorithm;
    } curves[] = {
        {"prime256v1", JWT_ALG_ES256}, {"secp384r1", JWT_ALG_ES384}, {"secp521r1", JWT_ALG_ES512}};
    if (EVP_PKEY_is_a(public_key, "RSA"))
        return EVP_PKEY_get_bits(public_key) >= MIN_RSA_BITS ? JWT_ALG_RS256 : JWT_ALG_NONE;
    char curve[64] = "";
    EVP_PKEY_get_group_name(public_key, curve, sizeof curve, NULL);
    for (size_t i = 0; i < COUNT_OF(curves); i++)
        if (strcmp(curve, curves[i].curve) == 0)
            return curves[i].algorithm;
    return JWT_ALG_NONE;
}

static bool use_public_key(struct token_key *key, const EVP_PKEY *public_key,
                           struct failure *failure)
{
    key->algorithm = algorithm_of(public_key);
    if (key->algorithm == JWT_ALG_NONE)
        return failed(failure, "the key must be RSA of 2048 bits or more, or ECDSA on P-256, "
                               "P-384 or P-521");
    BIO *output = BIO_new(BIO_s_mem());
    if (!output || !PEM_write_bio_PUBKEY(output, public_key))
        abort_out_of_memory();
    char *pem;
    long size = BIO_get_mem_data(output, &pem);
    key->material = format_text("%.*s", (int)size, pem);
    BIO_free(output);
    return true;
}

static bool use_secret(struct token_key *key, const char *text, const char *file_name,
                       struct failure *failure)
{
    if (strstr(text, "\"kty\"") || strstr(text, "<RSAKeyValue>") || strstr(text, "ssh-rsa ") ||
        strstr(text, "ssh-ed25519 ") || strstr(text, "ecdsa-sha2-"))
        return failed(failure, "this is a JWK, XML or SSH key: convert it to PEM");
    text += strspn(text, BLANKS);
    size_t size = strlen(text);
    while (size && strchr(BLANKS, text[size - 1]))
        size--;
    if (size == 0 || memchr(text, '\n', size))
        return failed(failure, "it must hold a shared secret on one line, or a public key in PEM");
    if (size < SAFE_SECRET_BYTES)
        log_warning("%s: a secret of under %d bytes can be guessed from one token", file_name,
                    SAFE_SECRET_BYTES);
    key->algorithm = JWT_ALG_HS256;
    key->material = format_text("%.*s", (int)size, text);
    return true;
}

static bool use_file(struct token_key *key, const struct text_file *file, struct failure *failure)
{
    if (strstr(file->text, "PRIVATE KEY-----"))
        return failed(failure, "this is a private key, and the server needs only the public one: "
                               "see openssl pkey -pubout");
    bool is_pem = strstr(file->text, "-----BEGIN");
    EVP_PKEY *public_key = is_pem ? parse_pem(file->text) : parse_bare_base64(file->text);
    if (!public_key)
        return is_pem ? failed(failure, "it is not a whole public key or certificate in PEM")
                      : use_secret(key, file->text, file->name, failure);
    bool is_usable = use_public_key(key, public_key, failure);
    EVP_PKEY_free(public_key);
    return is_usable;
}

struct token_key *token_key_parse(const struct text_file *file, struct failure *failure)
{
    struct token_key key = {0};
    struct failure cause;
    if (!use_file(&key, file, &cause)) {
        failed(failure, "%s: %s", file->name, cause.text);
        return NULL;
    }
    key.wrong_algorithm = format_text("it must be signed with %s", jwt_alg_str(key.algorithm));
    return copy_bytes(&key, sizeof key);
}

struct token_key *token_key_read(const char *path, struct failure *failure)
{
    struct text_file file;
    if (!text_file_read(&file, path, MAX_KEY_FILE_BYTES, failure))
        return NULL;
    struct token_key *key = token_key_parse(&file, failure);
    text_file_free(&file);
    return key;
}

void token_key_free(struct token_key *key)
{
    if (!key)
        return;
    free(key->material);
    free(key->wrong_algorithm);
    free(key);
}

const char *token_key_algorithm(const struct token_key *key)
{
    return jwt_alg_str(key->algorithm);
}
