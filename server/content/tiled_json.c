/* jansson parses, but neither bounds its memory nor says where a value was. A quick scan of the
 * text does both beforehand. */
#include "tiled_json.h"

#include <common/array.h>

#define BLANKS " \t\n"

struct scan {
    const struct text_file *file;
    char *text; /* a copy, in which the arrays of tiles become strings of the same length */
    size_t placed_bytes;
    struct place place;          /* of that many bytes */
    struct place *object_places; /* in the order that they open */
};

/* Offsets must not go backwards. */
static struct place place_at(struct scan *scan, size_t offset)
{
    for (; scan->placed_bytes < offset; scan->placed_bytes++) {
        char byte = scan->file->text[scan->placed_bytes];
        bool starts_character = (byte & 0xc0) != 0x80;
        scan->place.line += byte == '\n';
        scan->place.column = byte == '\n' ? 1 : scan->place.column + starts_character;
    }
    return scan->place;
}

static char *skip_string(char *at)
{
    for (at++; *at && *at != '"'; at++)
        at += *at == '\\' && at[1];
    return *at ? at + 1 : at;
}

/* Turns `: [1, 2]` into `: "1, 2"`, and returns where the scan goes on. */
static char *quote_tile_array(char *after_key)
{
    char *open = after_key + strspn(after_key, ":" BLANKS);
    if (*open != '[')
        return after_key;
    char *close = open + 1 + strspn(open + 1, "0123456789.," BLANKS);
    if (*close != ']')
        return after_key;
    for (char *at = open; at < close; at++) {
        if (*at < ' ')
            *at = ' ';
    }
    *open = *close = '"';
    return close + 1;
}

static bool scan_text(struct scan *scan, size_t *value_count, struct problems *problems)
{
    static const char data_key[] = "\"data\"";
    size_t depth = 0;
    for (char *at = scan->text; (at = strpbrk(at, "\"{}[],"));) {
        if (*at == '"') {
            bool is_data = strncmp(at, data_key, strlen(data_key)) == 0;
            at = is_data ? quote_tile_array(skip_string(at)) : skip_string(at);
            continue;
        }
        struct place place = place_at(scan, (size_t)(at - scan->text));
        if (*at == '{')
            arrput(scan->object_places, place);
        if (*at == '}' || *at == ']') {
            depth -= depth > 0;
        } else {
            depth += *at != ',';
            *value_count += *at == '{' ? VALUES_PER_OBJECT : 1;
        }
        if (!tiled_check_limits(depth, *value_count, place, problems))
            return false;
        at++;
    }
    return true;
}

/* jansson keeps members in the order of the file, so this meets objects as the scan did. */
static void give_places(json_t *value, const struct scan *scan, size_t *objects_met)
{
    size_t position;
    const char *key;
    json_t *member;
    json_array_foreach(value, position, member)
    {
        give_places(member, scan, objects_met);
    }
    if (!json_is_object(value) || *objects_met >= arrlenu(scan->object_places))
        return;
    struct place place = scan->object_places[(*objects_met)++];
    json_object_foreach(value, key, member)
    {
        give_places(member, scan, objects_met);
    }
    node_set_place(value, place);
}

static struct scan start_of(const struct text_file *file)
{
    return (struct scan){file, .place = {file->name, 1, 1}};
}

static json_t *parse_scanned(const struct scan *scan, struct problems *problems)
{
    json_error_t error;
    json_t *root = json_loads(scan->text, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
    if (root) {
        give_places(root, scan, &(size_t){0});
        return root;
    }
    struct scan again = start_of(scan->file);
    report_problem(problems, place_at(&again, error.position > 0 ? (size_t)error.position - 1 : 0),
                   "this is not valid JSON: %s", error.text);
    return NULL;
}

json_t *tiled_parse_json(const struct text_file *file, size_t *value_count,
                         struct problems *problems)
{
    struct scan scan = start_of(file);
    scan.text = copy_text(file->text);
    json_t *root = scan_text(&scan, value_count, problems) ? parse_scanned(&scan, problems) : NULL;
    arrfree(scan.object_places);
    free(scan.text);
    return root;
}
