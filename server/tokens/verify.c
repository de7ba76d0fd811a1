/* Checking a token: header.claims.signature, each in base64url. libjwt checks the signature, but it
 * believes the header's algorithm and ignores the times, so those are checked here. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>
#include <sodium.h>

#include <common/memory.h>
#include <tokens/token_key.h>

#include "key.h"

static const char BASE64URL[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

struct parts {
    json_t *header, *claims; /* NULL unless it is JSON */
    const char *signature;
};

static json_t *take_json(const char **token)
{
    size_t length = strspn(*token, BASE64URL), size;
    if ((*token)[length] != '.')
        return NULL;
    uint8_t *text = allocate_zeroed(length + 1, 1);
    bool is_base64 = sodium_base642bin(text, length, *token, length, NULL, &size, NULL,
                                       sodium_base64_VARIANT_URLSAFE_NO_PADDING) == 0;
    json_t *json = is_base64 ? json_loadb((char *)text, size, JSON_REJECT_DUPLICATES, NULL) : NULL;
    free(text);
    *token += length + 1;
    return json;
}

static bool is_signed_by(const struct token_key *key, const char *token)
{
    jwt_t *jwt = NULL;
    bool is_signed =
        jwt_decode(&jwt, token, (const uint8_t *)key->material, (int)strlen(key->material)) == 0 &&
        jwt_get_alg(jwt) == key->algorithm;
    jwt_free(jwt);
    return is_signed;
}

/* Each of these gives NULL, or the fault. */

static const char *check_signature(const struct token_key *key, const char *token,
                                   const struct parts *parts)
{
    const char *algorithm = json_string_value(json_object_get(parts->header, "alg"));
    if (!algorithm || !json_is_object(parts->claims) ||
        parts->signature[strspn(parts->signature, BASE64URL)])
        return "it is not a JWT";
    if (!*parts->signature || strcmp(algorithm, "none") == 0)
        return "it is not signed";
    if (strcmp(algorithm, token_key_algorithm(key)) != 0)
        return key->wrong_algorithm;
    const json_t *type = json_object_get(parts->header, "typ");
    if (type && (!json_is_string(type) || strcmp(json_string_value(type), "JWT") != 0))
        return "its \"typ\" must be \"JWT\", or absent";
    return is_signed_by(key, token) ? NULL : "its signature is wrong";
}

static bool copy_claim(char *to, size_t max_bytes, const json_t *claim)
{
    size_t size = json_string_length(claim);
    if (size == 0 || size > max_bytes)
        return false;
    memcpy(to, json_string_value(claim), size + 1);
    return true;
}

static const char *read_claims(const json_t *claims, int64_t now_unix_s,
                               struct token_result *result)
{
    const json_t *subject = json_object_get(claims, "sub");
    if (json_is_integer(subject))
        snprintf(result->account, sizeof result->account, "%lld", json_integer_value(subject));
    else if (!copy_claim(result->account, MAX_ACCOUNT_BYTES, subject))
        return "it needs a \"sub\" of 1 to 255 bytes";
    if (!copy_claim(result->name, MAX_TOKEN_NAME_BYTES, json_object_get(claims, "name")))
        return "it needs the player's \"name\"";
    if (!json_is_number(json_object_get(claims, "exp")))
        return "it needs an \"exp\", as a number of seconds";
    const json_t *not_before = json_object_get(claims, "nbf");
    if (not_before && (!json_is_number(not_before) ||
                       json_number_value(not_before) > (double)(now_unix_s + TOKEN_CLOCK_SKEW_S)))
        return "it is not valid yet";
    return NULL;
}

struct token_result token_verify(const struct token_key *key, struct bytes token,
                                 int64_t now_unix_s)
{
    struct token_result result = {.status = TOKEN_INVALID};
    char *text = allocate_zeroed(token.size + 1, 1);
    size_t size = token.size ? strlen(memcpy(text, token.data, token.size)) : 0;
    /* A token that was read from a file often still has its line end. */
    while (size && strchr("\r\n", text[size - 1]))
        text[--size] = '\0';

    struct parts parts = {.signature = text};
    parts.header = take_json(&parts.signature);
    parts.claims = take_json(&parts.signature);
    result.fault = check_signature(key, text, &parts);
    if (!result.fault)
        result.fault = read_claims(parts.claims, now_unix_s, &result);
    if (!result.fault)
        result.status = (double)now_unix_s < json_number_value(json_object_get(parts.claims, "exp"))
                            ? TOKEN_VALID
                            : TOKEN_EXPIRED;
    json_decref(parts.header);
    json_decref(parts.claims);
    free(text);
    return result;
}
