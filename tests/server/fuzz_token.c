/* The input is tried as a token, which nothing may let in, as the claims of a token that is signed
 * properly, and as a key file. */
#include <assert.h>
#include <string.h>

#include <proto/text.h>
#include <tokens/token_key.h>

#include "token_signing.h"

static struct token_key *parse_key(struct bytes bytes)
{
    struct text_file file;
    struct failure failure;
    if (!text_file_from_bytes(&file, "key", bytes.data, bytes.size, &failure))
        return NULL;
    struct token_key *key = token_key_parse(&file, &failure);
    text_file_free(&file);
    return key;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct token_key *key;
    if (!key)
        key = parse_key(bytes_of_text(SECRET));
    struct bytes input = {data, size};
    struct token_result result = token_verify(key, input, 0);
    assert(result.status == TOKEN_INVALID && result.fault);

    char *text = text_from_bytes(input), *token = token_with_secret(HEADER("HS256"), text, SECRET);
    result = token_verify(key, bytes_of_text(token), 0);
    assert(result.status == TOKEN_INVALID ? !!result.fault : result.account[0] && result.name[0]);
    free(token);

    /* Others would be short secrets, whose warnings would fill the fuzzer's log. */
    if (strstr(text, "-----BEGIN") || strspn(text, "MIBjANgkqhi") > 2)
        token_key_free(parse_key(input));
    free(text);
    return 0;
}
