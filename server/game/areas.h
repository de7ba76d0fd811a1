/* Areas that stay where a skill landed, and strike again. */
#pragma once

#include "strikes.h"

/* Does nothing for a skill that does not linger. */
void area_leave_behind(const struct strike *strike);

void area_pulse(struct entity *area);
