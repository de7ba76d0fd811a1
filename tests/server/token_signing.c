#include "token_signing.h"

#include <assert.h>
#include <string.h>

#include <openssl/ec.h>
#include <openssl/hmac.h>
#include <openssl/pem.h>
#include <sodium.h>

#include <common/memory.h>

enum {
    P256_NUMBER_BYTES = 32,
    MAX_SIGNATURE_BYTES = 1024
};

/* Frees `start`. */
static char *append_part(char *start, const void *bytes, size_t size)
{
    size_t length = sodium_base64_encoded_len(size, sodium_base64_VARIANT_URLSAFE_NO_PADDING);
    char *part = sodium_bin2base64(allocate_zeroed(length, 1), length, bytes, size,
                                   sodium_base64_VARIANT_URLSAFE_NO_PADDING);
    if (!start)
        return part;
    char *longer = format_text("%s.%s", start, part);
    free(start);
    free(part);
    return longer;
}

static char *signed_text(const char *header, const char *claims)
{
    return append_part(append_part(NULL, header, strlen(header)), claims, strlen(claims));
}

char *token_unsigned(const char *header, const char *claims)
{
    return append_part(signed_text(header, claims), "", 0);
}

char *token_with_secret(const char *header, const char *claims, const char *secret)
{
    char *text = signed_text(header, claims);
    uint8_t signature[EVP_MAX_MD_SIZE];
    unsigned size;
    HMAC(EVP_sha256(), secret, (int)strlen(secret), (uint8_t *)text, strlen(text), signature,
         &size);
    return append_part(text, signature, size);
}

/* OpenSSL gives the two numbers in DER, and a JWT has them side by side. */
static size_t unpack_ecdsa(uint8_t *signature, size_t size)
{
    ECDSA_SIG *numbers = d2i_ECDSA_SIG(NULL, &(const uint8_t *){signature}, (long)size);
    BN_bn2binpad(ECDSA_SIG_get0_r(numbers), signature, P256_NUMBER_BYTES);
    BN_bn2binpad(ECDSA_SIG_get0_s(numbers), signature + P256_NUMBER_BYTES, P256_NUMBER_BYTES);
    ECDSA_SIG_free(numbers);
    return (size_t)2 * P256_NUMBER_BYTES;
}

char *token_with_key(const char *header, const char *claims, EVP_PKEY *key)
{
    char *text = signed_text(header, claims);
    uint8_t signature[MAX_SIGNATURE_BYTES];
    size_t size = sizeof signature;
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    EVP_DigestSignInit(context, NULL, EVP_sha256(), NULL, key);
    int is_signed = EVP_DigestSign(context, signature, &size, (uint8_t *)text, strlen(text));
    assert(is_signed);
    EVP_MD_CTX_free(context);
    return append_part(text, signature,
                       EVP_PKEY_is_a(key, "EC") ? unpack_ecdsa(signature, size) : size);
}

char *public_pem(const EVP_PKEY *key)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    PEM_write_PUBKEY(stream, key);
    fclose(stream);
    return text;
}
