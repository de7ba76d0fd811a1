#include "nats_link.h"

#include <string.h>

#include <common/array.h>

enum {
    NETWORK_TIMEOUT_MS = 2000
};

static natsStatus set_credentials(natsOptions *options, const char *url)
{
    const char *user = getenv("NATS_USER"), *credentials = getenv("NATS_CREDS");
    const char *authority = getenv("NATS_CA");
    natsStatus status = NATS_OK;
    if (user)
        status = natsOptions_SetUserInfo(options, user, getenv("NATS_PASSWORD"));
    if (status == NATS_OK && credentials)
        status = natsOptions_SetUserCredentialsFromFiles(options, credentials, NULL);
    if (status == NATS_OK && (authority || strstr(url, "tls://") == url))
        status = natsOptions_SetSecure(options, true);
    if (status == NATS_OK && authority)
        status = natsOptions_LoadCATrustedCertificates(options, authority);
    return status;
}

static natsStatus set_servers(natsOptions *options, const char *urls)
{
    char *copy = copy_text(urls), *rest = copy;
    const char **list = NULL;
    for (const char *url; (url = strsep(&rest, ","));)
        arrput(list, url);
    natsStatus status = natsOptions_SetServers(options, list, (int)arrlen(list));
    arrfree(list);
    free(copy);
    return status;
}

/* The library would print these to standard error. What matters shows as a lost connection. */
static void ignore_error(natsConnection *connection, natsSubscription *subscription,
                         natsStatus error, void *context)
{
    (void)connection;
    (void)subscription;
    (void)error;
    (void)context;
}

natsStatus nats_link_open(natsConnection **connection, const char *urls)
{
    natsOptions *options;
    natsStatus status = natsOptions_Create(&options);
    if (status != NATS_OK)
        return status;
    natsOptions_SetAllowReconnect(options, false);
    natsOptions_SetNoEcho(options, true);
    natsOptions_SetSendAsap(options, true);              /* or another thread is woken, to do it */
    natsOptions_UseGlobalMessageDelivery(options, true); /* not a thread for each subscription */
    natsOptions_SetTimeout(options, NETWORK_TIMEOUT_MS);
    natsOptions_SetWriteDeadline(options, NETWORK_TIMEOUT_MS);
    natsOptions_SetPingInterval(options, NETWORK_TIMEOUT_MS);
    natsOptions_SetErrorHandler(options, ignore_error, NULL);
    status = set_servers(options, urls);
    if (status == NATS_OK)
        status = set_credentials(options, urls);
    if (status == NATS_OK)
        status = natsConnection_Connect(connection, options);
    natsOptions_Destroy(options);
    return status;
}
