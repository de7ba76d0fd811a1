/* A console client: it steers, casts and reads a property, then prints what it saw as JSON.
 *     bot 127.0.0.1:7777 ann 10 */
#ifdef _WIN32
#include <ws2tcpip.h>
#else
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include <netdb.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <sys/select.h>
#include <unistd.h>
typedef int SOCKET;
#define closesocket close
#define INVALID_SOCKET (-1)
#endif

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <sightline/client.h>

struct bot {
    struct sl_client *client;
    SOCKET socket;
    struct sl_login login;
    unsigned redirect_count; /* since the last welcome */
    double next_turn_ms, next_cast_ms, moved_m;
    unsigned entities_seen, casts;
    bool has_pose;
    struct sl_pose pose;
};

static double clock_ms(void)
{
#ifdef _WIN32
    return (double)GetTickCount64();
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
#endif
}

/* HOST:PORT, with an IPv6 host in brackets. */
static SOCKET connect_to(const char *address)
{
    char host[256], port[8];
    if (sscanf(address, "[%255[^]]]:%7s", host, port) != 2 &&
        sscanf(address, "%255[^:]:%7s", host, port) != 2)
        return INVALID_SOCKET;
#ifdef _WIN32
    WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
#else
    signal(SIGPIPE, SIG_IGN);
#endif
    struct addrinfo *found;
    if (getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found) != 0)
        return INVALID_SOCKET;
    SOCKET connected = INVALID_SOCKET;
    for (const struct addrinfo *at = found; at && connected == INVALID_SOCKET; at = at->ai_next) {
        connected = socket(at->ai_family, SOCK_STREAM, 0);
        if (connected != INVALID_SOCKET &&
            connect(connected, at->ai_addr, (socklen_t)at->ai_addrlen) != 0) {
            closesocket(connected);
            connected = INVALID_SOCKET;
        }
    }
    freeaddrinfo(found);
    if (connected != INVALID_SOCKET)
        setsockopt(connected, IPPROTO_TCP, TCP_NODELAY, (const char *)&(int){1}, sizeof(int));
    return connected;
}

/* Each connection gets a new client. The address and ticket may belong to the old one's event. */
static const char *log_in_at(struct bot *bot, const char *address, struct sl_bytes ticket)
{
    SOCKET connected = connect_to(address);
    struct sl_client *client = connected != INVALID_SOCKET ? sl_client_create(NULL) : NULL;
    if (!client)
        return "cannot connect";
    bot->login.ticket = ticket;
    sl_client_log_in(client, &bot->login);
    if (bot->client)
        closesocket(bot->socket);
    sl_client_destroy(bot->client);
    bot->client = client;
    bot->socket = connected;
    return NULL;
}

/* Sends what waits, and reads for up to a frame. Returns NULL, or why the connection ended. */
static const char *exchange(struct bot *bot)
{
    struct sl_bytes output = sl_client_output(bot->client);
    /* Windows wants an int here, and the others a size_t. */
    uint16_t length = output.size < UINT16_MAX ? (uint16_t)output.size : UINT16_MAX;
    long sent = length ? send(bot->socket, (const char *)output.data, length, 0) : 0;
    sl_client_mark_sent(bot->client, sent > 0 ? (size_t)sent : 0);

    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(bot->socket, &readable);
    if (select((int)bot->socket + 1, &readable, NULL, NULL, &(struct timeval){.tv_usec = 16000}) <=
        0)
        return NULL;
    char received[1 << 16];
    long size = recv(bot->socket, received, sizeof received, 0);
    if (size <= 0)
        return "the connection was lost";
    sl_client_receive(bot->client, received, (size_t)size, clock_ms());
    return sl_client_error(bot->client);
}

static const char *read_events(struct bot *bot)
{
    for (const struct sl_event *event; (event = sl_client_poll_event(bot->client));) {
        if (event->type == SL_EVENT_ENTER) {
            bot->entities_seen++;
        } else if (event->type == SL_EVENT_SCENE) {
            bot->has_pose = false;
            bot->redirect_count = 0;
        } else if (event->type == SL_EVENT_CAST) {
            bot->casts += event->cast.caster_id == sl_client_scene(bot->client)->own_id;
        } else if (event->type == SL_EVENT_REDIRECT) {
            return ++bot->redirect_count > 8
                       ? "there were too many redirects"
                       : log_in_at(bot, event->redirect.game_address, event->redirect.ticket);
        } else if (event->type == SL_EVENT_BYE) {
            fprintf(stderr, "bot: reason %u: %s\n", event->bye.reason, event->bye.detail);
            return "the server ended the connection";
        }
    }
    return NULL;
}

static void cast_something(struct sl_client *client, double now_ms)
{
    const struct sl_skill *skill;
    for (uint32_t id = 0; (skill = sl_client_skill(client, id)); id++) {
        if (skill->is_own && skill->shape != SL_SHAPE_SINGLE &&
            skill->ready_tick <= sl_client_server_tick(client, now_ms)) {
            sl_client_cast(client, id, 0);
            return;
        }
    }
}

static void play(struct bot *bot, double now_ms)
{
    if (now_ms >= bot->next_turn_ms) {
        bot->next_turn_ms = now_ms + 500;
        float direction_deg = (float)(rand() % 360);
        sl_client_steer(bot->client, direction_deg, 1, direction_deg, now_ms);
    }
    if (now_ms >= bot->next_cast_ms) {
        bot->next_cast_ms = now_ms + 1000;
        cast_something(bot->client, now_ms);
    }
    sl_client_update(bot->client, now_ms);

    struct sl_pose pose = sl_client_predicted_pose(bot->client);
    if (bot->has_pose)
        bot->moved_m += hypotf(pose.x - bot->pose.x, pose.y - bot->pose.y);
    bot->pose = pose;
    bot->has_pose = true;
}

static void report(const struct bot *bot)
{
    const struct sl_client *client = bot->client;
    const struct sl_stats *stats = sl_client_stats(client);
    const struct sl_value *mana =
        sl_client_value(client, sl_client_own(client), sl_client_property_id(client, "mana"));
    char mana_text[32] = "null";
    if (mana)
        snprintf(mana_text, sizeof mana_text, "%g", mana->number);
    printf("{\"entities_seen\": %u, \"digests_checked\": %u, \"violations\": %u, \"acks\": %u, "
           "\"mispredictions\": %u, \"moved_m\": %.2f, \"casts\": %u, \"mana\": %s, \"rtt_ms\": "
           "%.2f}\n",
           bot->entities_seen, (unsigned)stats->digests_checked, (unsigned)stats->violations,
           (unsigned)stats->acks, (unsigned)stats->mispredictions, bot->moved_m, bot->casts,
           mana_text, stats->rtt_ms);
}

int main(int argc, char **argv)
{
    double seconds = argc == 4 && strchr(argv[1], ':') ? strtod(argv[3], NULL) : 0;
    if (!(seconds > 0)) {
        fputs("usage: bot HOST:PORT NAME SECONDS\n", stderr);
        return 2;
    }
    /* A real game makes a random key and keeps it. With this one, anyone can log in as the bot. */
    static const uint8_t key[] = "an example bot's key";
    struct bot bot = {.login = SL_LOGIN(.name = argv[2], .key = {key, sizeof key - 1},
                                        .features = SL_FEATURE_SKILLS | SL_FEATURE_PREDICTION)};
    const char *fault = log_in_at(&bot, argv[1], (struct sl_bytes){0});
    if (fault) {
        fprintf(stderr, "bot: %s to %s\n", fault, argv[1]);
        return 1;
    }
    for (double end_ms = clock_ms() + seconds * 1000; !fault && clock_ms() < end_ms;) {
        fault = exchange(&bot);
        if (!fault)
            fault = read_events(&bot);
        if (sl_client_own(bot.client))
            play(&bot, clock_ms());
    }
    report(&bot);
    if (!fault && !sl_client_welcome(bot.client))
        fault = "the login got no reply";
    if (fault)
        fprintf(stderr, "bot: %s\n", fault);
    closesocket(bot.socket);
    sl_client_destroy(bot.client);
    return fault ? 1 : 0;
}
