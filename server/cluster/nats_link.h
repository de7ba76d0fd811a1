/* Connecting to NATS. */
#pragma once

#include <nats/nats.h>

/* `urls` has commas between. NATS_USER and NATS_PASSWORD, NATS_CREDS and NATS_CA in the environment
 * give credentials, and the authority to trust. The library's own reconnection is off, so that
 * there is one way to connect, and one queue. After a failure, destroy what it leaves. */
natsStatus nats_link_open(natsConnection **connection, const char *urls);
