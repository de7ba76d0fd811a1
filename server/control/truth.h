/* The world's own account of its entities, for tests to hold clients to. */
#pragma once

#include "controller.h"

void answer_truth(struct controller *controller, const Sl__TruthQuery *query);
