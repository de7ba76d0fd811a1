/* Any bytes as a scenario file: either it is understood, or a problem is reported. */
#include <stdint.h>
#include <stdlib.h>

#include <scenario/scenario.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct text_file file;
    if (!text_file_from_bytes(&file, "fuzz.scn", bytes, size, &(struct failure){0}))
        return 0;
    json_t *content =
        json_pack("{s:[{s:s}], s:[{s:s}], s:[{s:s}], s:[{s:s}], s:[{s:s}, {s:s}]}", "skills",
                  "name", "slash", "monsters", "name", "wolf", "npcs", "name", "smith",
                  "properties", "name", "mana", "scenes", "name", "town", "name", "cave");
    char *report;
    size_t report_bytes;
    FILE *stream = open_memstream(&report, &report_bytes);
    struct scenario *scenario = scenario_parse(&file, content, stream);
    fclose(stream);
    if (!scenario && report_bytes == 0)
        abort();

    free(report);
    scenario_free(scenario);
    json_decref(content);
    text_file_free(&file);
    return 0;
}
