/* The admin port's door: the token, the route and the body are checked before anything is done. */
#include <admin/admin.h>

#include <strings.h>

#include <event2/buffer.h>

#include <common/array.h>
#include <common/spelling.h>
#include <common/text_file.h>

#include "replies.h"
#include "routes.h"

enum {
    MAX_TOKEN_FILE_BYTES = 4096,
    SAFE_TOKEN_BYTES = 16
};

char *admin_read_token(const char *path, struct failure *failure)
{
    struct text_file file;
    if (!text_file_read(&file, path, MAX_TOKEN_FILE_BYTES, failure))
        return NULL;
    char *token = spelling_tidied(file.text);
    text_file_free(&file);
    if (!*token || strchr(token, '\n')) {
        failed(failure, "%s: it must hold the admin token, on one line", path);
        free(token);
        return NULL;
    }
    if (strlen(token) < SAFE_TOKEN_BYTES)
        log_warning("%s: a token of under %d bytes can be guessed", path, SAFE_TOKEN_BYTES);
    return token;
}

/* Hashes are compared, so that the time taken says nothing of the token or its length. */
static void hash_token(uint8_t hash[crypto_generichash_BYTES], const char *token)
{
    crypto_generichash(hash, crypto_generichash_BYTES, (const uint8_t *)token, strlen(token), NULL,
                       0);
}

static bool is_authorized(const struct admin *admin, struct evhttp_request *request)
{
    static const char scheme[] = "Bearer ";
    const char *header = http_header(request, "Authorization");
    if (!header || strncasecmp(header, scheme, strlen(scheme)) != 0)
        return false;
    const char *token = header + strlen(scheme);
    uint8_t hash[crypto_generichash_BYTES];
    hash_token(hash, token + strspn(token, " "));
    return sodium_memcmp(hash, admin->token_hash, sizeof hash) == 0;
}

static void refuse_unauthorized(struct admin *admin, struct evhttp_request *request)
{
    log_limited_warning(&admin->token_warning, "admin: refused a request from %s: %s token",
                        host_format(http_peer(request)).text,
                        http_header(request, "Authorization") ? "a wrong" : "no");
    evhttp_add_header(evhttp_request_get_output_headers(request), "WWW-Authenticate", "Bearer");
    reply_error(request, STATUS_UNAUTHORIZED,
                "this needs \"Authorization: Bearer\" and the text of --admin-token's file");
}

static void serve_route(struct admin *admin, struct evhttp_request *request,
                        const struct route *route)
{
    if (evhttp_request_get_command(request) != route->method) {
        const char *method = route->method == EVHTTP_REQ_GET ? "GET" : "POST";
        evhttp_add_header(evhttp_request_get_output_headers(request), "Allow", method);
        reply_error(request, STATUS_BAD_METHOD,
                    route->method == EVHTTP_REQ_GET ? "this route takes GET"
                                                    : "this route takes POST");
        return;
    }
    struct evbuffer *input = evhttp_request_get_input_buffer(request);
    struct bytes body = {evbuffer_pullup(input, -1), evbuffer_get_length(input)};
    struct arguments arguments;
    struct failure failure;
    if (arguments_parse(&arguments, body, route->argument_keys, &failure))
        route->serve(admin, request, &arguments);
    else
        reply_error(request, STATUS_BAD_REQUEST, failure.text);
}

static void on_request(struct evhttp_request *request, void *context)
{
    struct admin *admin = context;
    const struct route *route =
        route_find(evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request)));
    if (!is_authorized(admin, request))
        refuse_unauthorized(admin, request);
    else if (admin->stopped)
        reply_error(request, STATUS_UNAVAILABLE, "the server is stopping");
    else if (!route)
        reply_error(request, STATUS_NOT_FOUND, "there is no such route");
    else
        serve_route(admin, request, route);
}

struct admin *admin_open(const struct admin_options *options, struct failure *failure)
{
    struct admin *admin = allocate_zeroed(1, sizeof *admin);
    const struct http_server_options http = {.events = options->events,
                                             .address = options->address,
                                             .methods = EVHTTP_REQ_GET | EVHTTP_REQ_POST,
                                             .max_body_bytes = MAX_ADMIN_BODY_BYTES,
                                             .on_request = on_request,
                                             .context = admin};
    admin->http = http_server_open(&http, failure);
    if (!admin->http) {
        free(admin);
        return NULL;
    }
    admin->options = *options;
    admin->options.token = NULL;
    hash_token(admin->token_hash, options->token);
    if (!address_is_loopback(&options->address))
        log_warning("the admin port is not encrypted, and is open beyond loopback");
    return admin;
}

void admin_stop(struct admin *admin, bool all_is_saved)
{
    admin->stopped = true;
    replies_finish(admin, all_is_saved);
}

void admin_free(struct admin *admin)
{
    http_server_free(admin->http);
    free(admin);
}

struct address admin_address(const struct admin *admin)
{
    return http_server_address(admin->http);
}
