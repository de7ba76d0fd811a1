/* The address that a session is counted under: its socket's, or the one that a proxy gives. */
#pragma once

#include "state.h"

/* Counts the session's host. False, with the session ended, if it has too many connections. */
bool peer_admit_host(struct sessions *sessions, struct session *session);

/* Takes the PROXY header off the input, and admits that host. False while the header is
 * incomplete, and when the session has ended. */
bool peer_read_proxy_header(struct sessions *sessions, struct session *session);

/* Logs that a connection came past the proxy, or through one that is set up wrongly. */
void peer_warn_unnamed(struct sessions *sessions, const struct session *session,
                       const char *missing);
