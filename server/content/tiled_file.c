#include "tiled_file.h"

#include <string.h>

#include "tiled_json.h"
#include "tiled_xml.h"

json_t *tiled_parse(const struct text_file *file, size_t *value_count, struct problems *problems)
{
    char first = file->text[strspn(file->text, " \t\n")];
    if (first == '{')
        return tiled_parse_json(file, value_count, problems);
    if (first == '<')
        return tiled_parse_xml(file, value_count, problems);
    report_problem(problems, (struct place){file->name, 1, 1},
                   "%s; save it from Tiled as TMX or JSON",
                   first ? "this is neither XML nor a JSON object" : "the file is empty");
    return NULL;
}
