/* aoi_service: the AOI library in a process of its own. It stores nothing, so a signal simply ends
 * it. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <event2/event.h>
#include <event2/listener.h>

#include <common/address.h>
#include <common/cli.h>
#include <common/log.h>
#include <common/memory.h>

#include "connection.h"

static void on_accept(struct evconnlistener *listener, evutil_socket_t socket_fd,
                      struct sockaddr *peer, int peer_size, void *service)
{
    (void)listener, (void)peer, (void)peer_size;
    connection_start(service, socket_fd);
}

int main(int argc, char **argv)
{
    const char *listen_text = "127.0.0.1:7600";
    uint32_t world_mib = 1024;
    static struct service service = {.max_connections = 64};
    const struct cli_option options[] = {
        {"listen", "HOST:PORT", "Where to listen; port 0 takes a free one", .text = &listen_text},
        /* A connection and its event loop take four descriptors, of the usual 1,024. */
        {"max-connections", "N", "The most clients at once", .count = &service.max_connections,
         .least = 1, .most = 250},
        {"world-mib", "N", "The most memory for one client's world", .count = &world_mib,
         .least = 1, .most = 4096},
    };
    const struct cli_command command = {
        .usage = "aoi_service [options]",
        .summary = "Serves the AOI library over TCP, with one world for each connection.",
        .options = options,
        .option_count = COUNT_OF(options),
    };
    cli_parse(&command, argc, argv);
    service.max_world_bytes = (size_t)world_mib << 20;
    struct address address = address_from_option("listen", listen_text);

    struct event_base *base = event_base_new();
    struct evconnlistener *listener =
        base ? evconnlistener_new_bind(base, on_accept, &service, LEV_OPT_REUSEABLE, -1,
                                       address_raw(&address), (int)address.size)
             : NULL;
    if (!listener) {
        log_error("cannot listen on %s: %s", address.text, strerror(errno));
        return EXIT_RUN_FAILED;
    }
    if (!address_is_loopback(&address))
        log_warning("anyone who can reach %s can use this service: it has no login", address.text);
    printf("listening on %s\n", address_of_socket(evconnlistener_get_fd(listener)).text);
    fflush(stdout);
    return event_base_dispatch(base) == 0 ? EXIT_OK : EXIT_RUN_FAILED;
}
