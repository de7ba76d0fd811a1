/* Which keys are read, and which tokens they let in. */
#include <openssl/ec.h>
#include <openssl/rsa.h>

#include <common/memory.h>
#include <proto/text.h>
#include <tokens/token_checker.h>

#include "file_testing.h"
#include "token_signing.h"

#define ADA CLAIMS("17", "Ada")

static const int64_t NOW_UNIX_S = 2000000000;

static struct failure failure;

static struct token_key *try_key(const char *text)
{
    write_file("key", text, strlen(text));
    return token_key_read("key", &failure);
}

static struct token_key *key_of(const char *text)
{
    struct token_key *key = try_key(text);
    if (!key)
        fail_msg("%s", failure.text);
    return key;
}

/* These three free the token. */
static struct token_result verify(const struct token_key *key, char *token)
{
    struct token_result result = token_verify(key, bytes_of_text(token), NOW_UNIX_S);
    free(token);
    return result;
}

static void assert_is_ada(const struct token_key *key, char *token)
{
    struct token_result result = verify(key, token);
    if (result.status != TOKEN_VALID)
        fail_msg("refused: %s", result.fault);
    assert_string_equal(result.account, "17");
    assert_string_equal(result.name, "Ada");
}

static void assert_invalid(const struct token_key *key, char *token, const char *fault)
{
    struct token_result result = verify(key, token);
    assert_int_equal(result.status, TOKEN_INVALID);
    assert_contains(result.fault, fault);
}

static char *with_claims(const char *claims)
{
    return token_with_secret(HEADER("HS256"), claims, SECRET);
}

static void secret_is_the_same_however_its_file_was_saved(void **state)
{
    (void)state;
    const char *const files[] = {SECRET, SECRET "\n", "\xef\xbb\xbf" SECRET "\r\n",
                                 "\n " SECRET " \n\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct token_key *key = key_of(files[i]);
        assert_is_ada(key, with_claims(ADA));
        token_key_free(key);
    }
}

static void forged_unsigned_and_broken_tokens_are_refused(void **state)
{
    (void)state;
    struct token_key *key = key_of(SECRET);
    assert_invalid(key, token_with_secret(HEADER("HS256"), ADA, "a guess"), "signature is wrong");
    assert_invalid(key, token_unsigned(HEADER("none"), ADA), "not signed");
    assert_invalid(key, token_unsigned(HEADER("HS256"), ADA), "not signed");
    assert_invalid(key, token_with_secret(HEADER("none"), ADA, SECRET), "not signed");
    assert_invalid(key, token_with_secret(HEADER("HS512"), ADA, SECRET), "signed with HS256");

    char *own = with_claims(CLAIMS("18", "Eve")), *victims = token_unsigned(HEADER("HS256"), ADA);
    assert_invalid(key, format_text("%s%s", victims, strrchr(own, '.') + 1), "signature is wrong");
    free(victims);
    free(own);

    const char *const broken[] = {"", ".", "..", "a.b.c", "e30.e30.e30", "Bearer x.y.z"};
    for (size_t i = 0; i < COUNT_OF(broken); i++)
        assert_invalid(key, copy_text(broken[i]), "not a JWT");
    token_key_free(key);
}

static void claims_and_times_are_checked(void **state)
{
    (void)state;
    struct token_key *key = key_of(SECRET);
    assert_is_ada(key, with_claims("{\"sub\":17,\"name\":\"Ada\",\"exp\":2000000000.5}"));
    assert_is_ada(key, with_claims("{\"sub\":17,\"name\":\"Ada\",\"exp\":3e9,\"nbf\":2000000060}"));
    assert_int_equal(
        verify(key, with_claims("{\"sub\":17,\"name\":\"Ada\",\"exp\":2000000000}")).status,
        TOKEN_EXPIRED);

    static const char *const faulty[][2] = {
        {"{\"sub\":17,\"name\":\"Ada\"}", "\"exp\""},
        {"{\"sub\":17,\"name\":\"Ada\",\"exp\":\"3000000000\"}", "\"exp\""},
        {"{\"sub\":17,\"name\":\"Ada\",\"exp\":3e9,\"nbf\":2000000061}", "not valid yet"},
        {"{\"sub\":\"\",\"name\":\"Ada\",\"exp\":3e9}", "\"sub\""},
        {"{\"sub\":17,\"exp\":3e9}", "\"name\""},
        {"{\"sub\":\"17\\u0000x\",\"name\":\"Ada\",\"exp\":3e9}", "not a JWT"},
        {"{\"sub\":17,\"sub\":18,\"name\":\"Ada\",\"exp\":3e9}", "not a JWT"},
    };
    for (size_t i = 0; i < COUNT_OF(faulty); i++)
        assert_invalid(key, with_claims(faulty[i][0]), faulty[i][1]);
    token_key_free(key);
}

/* The classic attack signs with HMAC, and takes the public key's own text as the secret. */
static void assert_public_key_works(EVP_PKEY *pair, const char *header, const char *algorithm)
{
    char *pem = public_pem(pair), *bare = copy_text(strchr(pem, '\n'));
    *strchr(bare, '-') = '\0';
    const char *const forms[] = {pem, bare};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct token_key *key = key_of(forms[i]);
        assert_is_ada(key, token_with_key(header, ADA, pair));
        assert_invalid(key, token_with_secret(HEADER("HS256"), ADA, forms[i]), algorithm);
        assert_invalid(key, token_with_secret(header, ADA, forms[i]), "signature is wrong");
        assert_invalid(key, token_unsigned(HEADER("none"), ADA), "not signed");
        token_key_free(key);
    }
    free(bare);
    free(pem);
    EVP_PKEY_free(pair);
}

static void public_key_decides_the_algorithm(void **state)
{
    (void)state;
    assert_public_key_works(EVP_RSA_gen(2048), HEADER("RS256"), "RS256");
    assert_public_key_works(EVP_EC_gen("P-256"), HEADER("ES256"), "ES256");
}

static void file_that_is_no_usable_key_is_never_taken_for_a_secret(void **state)
{
    (void)state;
    EVP_PKEY *pair = EVP_PKEY_Q_keygen(NULL, NULL, "ED25519");
    char *unsupported = public_pem(pair);
    const char *const files[][2] = {
        {"\n", "on one line"},
        {"one\ntwo\n", "on one line"},
        {"-----BEGIN PUBLIC KEY-----\nMIIB\n", "not a whole public key"},
        {"-----BEGIN PRIVATE KEY-----\n", "openssl pkey -pubout"},
        {"{\"kty\":\"RSA\",\"n\":\"sXch\",\"e\":\"AQAB\"}", "convert it to PEM"},
        {"ssh-rsa AAAAB3NzaC1yc2E ada@example.com", "convert it to PEM"},
        {unsupported, "must be RSA"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_null(try_key(files[i][0]));
        assert_contains(failure.text, "key: ");
        assert_contains(failure.text, files[i][1]);
    }
    free(unsupported);
    EVP_PKEY_free(pair);
}

static void checker_answers_in_order_and_forgets_what_is_cancelled(void **state)
{
    (void)state;
    struct token_key *key = key_of(SECRET);
    struct token_checker *checker = token_checker_create(key);
    char *token = with_claims(ADA), owners[300];
    struct token_check *checks[COUNT_OF(owners)];
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        checks[i] = token_checker_submit(checker, bytes_of_text(i % 2 ? "x" : token), &owners[i]);
        if (i % 3 == 1)
            token_checker_cancel(checker, checks[i]);
    }
    token_checker_wait(checker);
    struct token_result result;
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        if (i % 3 == 0) {
            assert_ptr_equal(token_checker_take(checker, &result), &owners[i]);
            assert_int_equal(result.status, i % 2 ? TOKEN_INVALID : TOKEN_VALID);
        } else if (i % 3 == 2) {
            token_checker_cancel(checker, checks[i]);
        }
    }
    assert_null(token_checker_take(checker, &result));
    token_checker_submit(checker, bytes_of_text(token), owners);
    token_checker_destroy(checker);
    free(token);
    token_key_free(key);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(secret_is_the_same_however_its_file_was_saved),
        scratch_test(forged_unsigned_and_broken_tokens_are_refused),
        scratch_test(claims_and_times_are_checked),
        scratch_test(public_key_decides_the_algorithm),
        scratch_test(file_that_is_no_usable_key_is_never_taken_for_a_secret),
        scratch_test(checker_answers_in_order_and_forgets_what_is_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
