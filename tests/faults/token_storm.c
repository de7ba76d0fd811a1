/* Thousands log in at once with RS256 tokens, half of them forged. The processor time of the tick's
 * thread is compared with what checking those tokens costs. */
#include <string.h>
#include <unistd.h>

#include <openssl/rsa.h>

#include <common/cli.h>
#include <common/clock.h>
#include <common/memory.h>
#include <harness/scratch.h>
#include <proto/text.h>
#include <tokens/token_key.h>

#include "checks.h"
#include "rig.h"
#include "token_signing.h"

enum {
    TURN_US = 20000,
    PATIENCE_S = 120
};

/* Those at odd places bear the signature of the one before. */
static char **make_tokens(EVP_PKEY *pair, uint32_t count)
{
    char **tokens = allocate_zeroed(count, sizeof *tokens);
    for (uint32_t i = 0; i < count; i++) {
        char *claims = format_text("{\"sub\":%u,\"name\":\"p%u\",\"exp\":4e9}", i, i);
        char *start = token_unsigned(HEADER("RS256"), claims);
        tokens[i] = i % 2 ? format_text("%s%s", start, strrchr(tokens[i - 1], '.') + 1)
                          : token_with_key(HEADER("RS256"), claims, pair);
        free(start);
        free(claims);
    }
    return tokens;
}

static double checking_cpu_ms(struct rig *rig, const char *key_path, char **tokens, uint32_t count)
{
    struct token_key *key = token_key_read(key_path, &rig->failure);
    rig_require(rig, key != NULL);
    uint64_t began_ns = process_cpu_ns();
    for (uint32_t i = 0; i < count; i++)
        token_verify(key, bytes_of_text(tokens[i]), 0);
    token_key_free(key);
    return ns_to_ms(process_cpu_ns() - began_ns);
}

/* The server's first thread runs the tick. */
static double tick_thread_cpu_ms(struct rig *rig)
{
    char *path = format_text("/proc/%d/schedstat", rig->server.pid), line[128];
    FILE *file = fopen(path, "re");
    bool is_read = file && fgets(line, sizeof line, file);
    rig_require(rig, is_read || failed(&rig->failure, "cannot read %s", path));
    fclose(file);
    free(path);
    return ns_to_ms(strtoull(line, NULL, 10));
}

static struct client *present(struct rig *rig, const char *token)
{
    Sl__Login login = SL__LOGIN__INIT;
    login.protocol_version = PROTOCOL_VERSION;
    login.token = field_of_text(token);
    Sl__ClientMessage message = SL__CLIENT_MESSAGE__INIT;
    message.body_case = SL__CLIENT_MESSAGE__BODY_LOGIN;
    message.login = &login;
    struct client *client = rig_connect(rig, NULL);
    client_send(client, &message);
    client_finish_sending(client);
    return client;
}

static bool run_storm(struct rig *rig, char **tokens, uint32_t count, double checking_ms)
{
    double idle_ms = tick_thread_cpu_ms(rig), admitted = 0, refused = 0, elapsed_s = 0;
    uint64_t began_ns = monotonic_ns();
    struct client **clients = allocate_zeroed(count, sizeof(struct client *));
    for (uint32_t i = 0; i < count; i++)
        clients[i] = present(rig, tokens[i]);
    for (; admitted + refused < count && elapsed_s < PATIENCE_S; usleep(TURN_US)) {
        admitted = rig_counter(rig, "logins_total", NULL);
        refused = rig_counter(rig, "disconnects_total", "bad_token");
        elapsed_s = ns_to_s(monotonic_ns() - began_ns);
    }
    double tick_ms = tick_thread_cpu_ms(rig) - idle_ms;

    bool passed =
        verdict(admitted == ceil(count / 2.0) && admitted + refused == count,
                "%.0f admitted and %.0f refused in %.1f s, with %.0f late ticks", admitted, refused,
                elapsed_s, rig_counter(rig, "tick_overruns_total", NULL));
    passed &=
        verdict(tick_ms < checking_ms,
                "the tick's thread took %.0f ms for everything; the checks alone take %.0f ms",
                tick_ms, checking_ms);
    for (uint32_t i = 0; i < count; i++)
        client_destroy(clients[i]);
    free(clients);
    return passed;
}

int check_token_storm(int argc, char **argv)
{
    uint32_t count = 4000;
    const struct cli_option options[] = {
        {"logins", "N", "How many at once", .count = &count, .least = 100, .most = 10000},
    };
    cli_parse(&(struct cli_command){"fault_check tokens [options]",
                                    "Checks that tokens are not the tick's work.", options,
                                    COUNT_OF(options), 0, 0},
              argc, argv);

    struct rig rig = {0};
    EVP_PKEY *pair = EVP_RSA_gen(2048);
    char *pem = public_pem(pair), **tokens = make_tokens(pair, count);
    const char *folder = scratch_create(&rig.failure);
    /* Players stand far apart, so that the tick has little else to do. */
    rig_require(&rig, folder && scratch_write_text(folder, "key.pem", pem, &rig.failure) &&
                          scratch_write_text(folder, "scenes.csv",
                                             "name,width,height\nplain,5000,5000\n", &rig.failure));
    char *key_path = format_text("%s/key.pem", folder);
    double checking_ms = checking_cpu_ms(&rig, key_path, tokens, count);

    rig_start(&rig, (const char *const[]){"--data", folder, "--token-key", key_path, NULL});
    bool passed = run_storm(&rig, tokens, count, checking_ms);
    rig_stop(&rig);

    for (uint32_t i = 0; i < count; i++)
        free(tokens[i]);
    free(tokens);
    free(key_path);
    free(pem);
    EVP_PKEY_free(pair);
    return passed ? EXIT_OK : EXIT_RUN_FAILED;
}
