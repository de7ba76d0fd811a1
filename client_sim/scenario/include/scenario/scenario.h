/* Scenario files: their language, and the command that plays them against a real server.
 * docs/scenarios.md describes both. */
#pragma once

#include <stdio.h>

#include <jansson.h>

#include <common/text_file.h>

/* `client_sim scenario`. Returns the exit status. */
int scenario_command(int argc, char **argv);

struct scenario;

/* `content` is what `scene_server --check` gives as JSON, or NULL for none. Writes every problem
 * to `report`, and returns NULL if there was one. */
struct scenario *scenario_parse(const struct text_file *file, const json_t *content, FILE *report);
void scenario_free(struct scenario *scenario);
