/* What each request does. */
#pragma once

#include "controller.h"

/* Takes the request on, or returns false when it must be tried again later. */
bool answer_request(struct controller *controller, const Sl__ControlRequest *request);
