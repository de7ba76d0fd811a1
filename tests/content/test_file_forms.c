/* Every way of saving a file, tried on every kind of file, must give what the clean one gives. */
#include "folder.h"

#include <ctype.h>
#include <iconv.h>
#include <stdlib.h>

enum {
    SAMPLE_ROWS = 3,
    SAMPLE_COLUMNS = 5
};

static const struct sample {
    const char *file;
    const char *cells[SAMPLE_ROWS][SAMPLE_COLUMNS];
} samples[] = {
    {"skills.csv",
     {{"name", "shape", "range", "radius", "cooldown_ms"},
      {"火球", "circle", "2.5", "1.125", "1500"},
      {"épée", "single", "3", "", "0"}}},
    {"monsters.csv",
     {{"name", "hp", "speed", "skills", "aggro"},
      {"狼", "70", "5.5", "火球 épée", "1.125"},
      {"bête", "30", "3", "", "0"}}},
    {"npcs.csv",
     {{"name", "greeting", "speed", "look", "notes"},
      {"铁匠", "Well, \"hello\"; sit", "1.25", "2", ""},
      {"Zoé", "你好", "1.125", "3", "shy"}}},
    {"scenes.csv",
     {{"name", "width", "height", "view", "margin"},
      {"长安", "100.5", "80", "7.5 20", "1.125"},
      {"forêt", "50", "50", "", ""}}},
    {"log.csv",
     {{"tick", "id", "x", "y", "radius"},
      {"1", "甲", "-0.5", "12.125", "10"},
      {"2", "Zoé", "1000.25", "3", "0"}}},
};

/* Whatever is left out is as in the clean file. */
struct form {
    const char *name;
    const char *encoding, *mark, *line_end;
    const char *separator, *above, *between_rows, *padding, *row_end, *extra_cell;
    bool no_last_line_end, decimal_commas, all_quoted, upper_header, reversed, accents_apart;
};

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static const struct form clean = {.name = "clean"};

static const struct form text_forms[] = {
    {"byte order mark", .mark = BYTE_ORDER_MARK},
    {"UTF-16LE", .encoding = "UTF-16LE", .mark = BYTE_ORDER_MARK, .line_end = "\r\n"},
    {"UTF-16BE", .encoding = "UTF-16BE", .mark = BYTE_ORDER_MARK},
    {"UTF-16LE with no mark", .encoding = "UTF-16LE"},
    {"UTF-16BE with no mark", .encoding = "UTF-16BE"},
    {"CRLF", .line_end = "\r\n"},
    {"CR", .line_end = "\r"},
    {"no last line end", .no_last_line_end = true},
};

static const struct form table_forms[] = {
    {"semicolons", .separator = ";"},
    {"tabs", .separator = "\t"},
    {"bars", .separator = "|"},
    {"decimal commas with semicolons", .separator = ";", .decimal_commas = true},
    {"decimal commas with tabs", .separator = "\t", .decimal_commas = true},
    {"decimal commas in quotes", .decimal_commas = true},
    {"title", .above = "Balance, draft 3; the 5\" edition\nname,Ada\n\n"},
    {"separator hint", .above = "sep=;\n", .separator = ";"},
    {"empty rows", .between_rows = "\n,,,,\n  \n"},
    {"comments", .between_rows = "# tuned, again\n#\n```\n"},
    {"upper-case header", .upper_header = true},
    {"columns in another order", .reversed = true},
    {"extra column", .extra_cell = "\"remarks\nof the designer\""},
    {"trailing separator", .row_end = ","},
    {"stray spaces", .padding = "  "},
    {"no-break and wide spaces", .padding = "\xc2\xa0\xe3\x80\x80", .all_quoted = true},
    {"all in quotes", .all_quoted = true},
    {"accents as characters of their own", .accents_apart = true},
    {"a European Excel's Unicode text", .encoding = "UTF-16LE", .mark = BYTE_ORDER_MARK,
     .line_end = "\r\n", .separator = "\t", .decimal_commas = true, .above = "Titel\t\t\n"},
};

static const char *or_else(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

static void write_encoded(const char *file, char *text, size_t size, const char *encoding)
{
    size_t room = size * 2;
    char *encoded = allocate_zeroed(room, 1), *to = encoded;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, &text, &size, &to, &room), 0);
    iconv_close(converter);
    write_bytes(file, encoded, (size_t)(to - encoded));
    free(encoded);
}

static void save_text(const char *file, const char *text, const struct form *form)
{
    char *saved;
    size_t size;
    FILE *stream = open_memstream(&saved, &size);
    fputs(or_else(form->mark, ""), stream);
    for (; *text; text++) {
        if (*text != '\n')
            fputc(*text, stream);
        else if (text[1] || !form->no_last_line_end)
            fputs(or_else(form->line_end, "\n"), stream);
    }
    fclose(stream);
    write_encoded(file, saved, size, or_else(form->encoding, "UTF-8"));
    free(saved);
}

static void print_cell(FILE *stream, const char *cell, bool in_header, const struct form *form)
{
    const char *separator = or_else(form->separator, ","), *padding = or_else(form->padding, "");
    bool gains_comma = form->decimal_commas && strchr(cell, '.') && *separator == ',';
    const char *quote = form->all_quoted || gains_comma || strchr(cell, '"') ? "\"" : "";
    fprintf(stream, "%s%s", quote, padding);
    for (; *cell; cell++) {
        if (form->accents_apart && strncmp(cell, "é", strlen("é")) == 0)
            fputs("e\xcc\x81", stream), cell++;
        else if (*cell == '"')
            fputs("\"\"", stream);
        else if (*cell == '.' && form->decimal_commas)
            fputc(',', stream);
        else
            fputc(in_header && form->upper_header ? toupper(*cell) : *cell, stream);
    }
    fprintf(stream, "%s%s", padding, quote);
}

static void save_table(const struct sample *sample, const struct form *form)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputs(or_else(form->above, ""), stream);
    for (size_t row = 0; row < SAMPLE_ROWS; row++) {
        if (form->extra_cell)
            fprintf(stream, "%s,", row ? form->extra_cell : "comment");
        for (size_t i = 0; i < SAMPLE_COLUMNS; i++) {
            fputs(i ? or_else(form->separator, ",") : "", stream);
            print_cell(stream, sample->cells[row][form->reversed ? SAMPLE_COLUMNS - 1 - i : i],
                       row == 0, form);
        }
        fprintf(stream, "%s\n%s", row ? or_else(form->row_end, "") : "",
                or_else(form->between_rows, ""));
    }
    fclose(stream);
    save_text(sample->file, text, form);
    free(text);
}

static void save_clean_tables(void)
{
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        save_table(&samples[i], &clean);
}

/* All that the content and the log hold, as text that the caller frees. */
static char *describe_folder(void)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    json_t *summary = content_summary_json(load_content(NULL));
    json_dumpf(summary, stream, 0);
    json_decref(summary);
    const struct movement_log *log = load_log(MOVEMENT_LOG_DEFAULTS);
    for (const struct movement *row = log->rows; row < log->rows + log->row_count; row++)
        fprintf(stream, "\n%d %s %g %g %g", (int)row->tick, log->id_names[row->id], row->x, row->y,
                row->radius);
    fclose(stream);
    return text;
}

static void assert_folder_is(const char *expected, const char *file, const struct form *form)
{
    char *found = describe_folder();
    if (strcmp(found, expected) != 0)
        fail_msg("%s, as \"%s\", gave\n%s\nand not\n%s", file, form->name, found, expected);
    free(found);
}

static void the_clean_files_give_what_they_say(void **state)
{
    (void)state;
    save_clean_tables();
    const struct content *content = load_content(NULL);
    assert_near(content_find_skill(content, "火球")->radius_m, 1.125, 0);
    assert_int_equal(content->skills[0].cooldown_ms, 1500);
    assert_ptr_equal(content_find_monster(content, "狼")->skills[1],
                     content_find_skill(content, "ÉPÉE"));
    assert_string_equal(content->npcs[0].greeting, "Well, \"hello\"; sit");
    assert_near(content_find_scene(content, "长安")->view.radii_m[0], 7.5, 0);
    char *description = describe_folder();
    assert_contains(description, "\n1 甲 -0.5 12.125 10\n2 Zoé 1000.25 3 0");
    free(description);
}

static void try_forms_on_tables(const struct form *forms, size_t count)
{
    save_clean_tables();
    char *expected = describe_folder();
    for (const struct sample *sample = samples; sample < samples + COUNT_OF(samples); sample++) {
        for (const struct form *form = forms; form < forms + count; form++) {
            save_table(sample, form);
            assert_folder_is(expected, sample->file, form);
        }
        save_table(sample, &clean);
    }
    free(expected);
}

static void every_table_may_have_any_encoding_and_line_ends(void **state)
{
    (void)state;
    try_forms_on_tables(text_forms, COUNT_OF(text_forms));
}

static void every_table_may_have_any_layout(void **state)
{
    (void)state;
    try_forms_on_tables(table_forms, COUNT_OF(table_forms));
}

static const struct map_file {
    const char *map, *fixture, *saved_as;
} map_files[] = {
    {"csv.tmx", "csv.tmx", "csv.tmx"},     {"zlib.tmx", "zlib.tmx", "zlib.tmx"},
    {"csv.json", "csv.json", "csv.json"},  {"csv.tmx", "props.tsx", "props.tsx"},
    {"csv.tmx", "props.tsj", "props.tsx"}, {"csv.json", "nest.tx", "nest.tx"},
};

/* Returns the text of the file under test. */
static struct text_file set_up_map(const struct map_file *file)
{
    copy_fixture(file->map, file->map);
    copy_fixture("props.tsx", "props.tsx");
    copy_fixture("nest.tx", "nest.tx");
    copy_fixture(file->fixture, file->saved_as);
    write_file("monsters.csv", "name\nrat\n");
    struct text_file text;
    assert_true(text_file_read(&text, file->saved_as, 1 << 20, &(struct failure){""}));
    return text;
}

static void every_tiled_file_may_have_any_encoding_and_line_ends(void **state)
{
    (void)state;
    for (const struct map_file *file = map_files; file < map_files + COUNT_OF(map_files); file++) {
        struct text_file text = set_up_map(file);
        uint64_t expected = load_content(file->map)->fingerprint;
        for (size_t i = 0; i < COUNT_OF(text_forms); i++) {
            save_text(file->saved_as, text.text, &text_forms[i]);
            if (load_content(file->map)->fingerprint != expected)
                fail_msg("%s differs as \"%s\"", file->fixture, text_forms[i].name);
        }
        text_file_free(&text);
    }
}

static void a_legacy_code_page_is_refused_with_the_cure(void **state)
{
    (void)state;
    static const char *const legacy_texts[] = {"name\n\xbb\xf0\xc7\xf2\n", "name\n\xe9p\xe9\x65\n"};
    for (size_t text = 0; text < COUNT_OF(legacy_texts); text++) {
        for (size_t i = 0; i < COUNT_OF(samples); i++) {
            save_clean_tables();
            write_file(samples[i].file, "%s", legacy_texts[text]);
            assert_true(!try_content(NULL) || !try_log(MOVEMENT_LOG_DEFAULTS));
            assert_contains(last_report(), ".csv:2:1: byte 0x");
            assert_contains(last_report(), "save it as UTF-8");
        }
    }
    for (const struct map_file *file = map_files; file < map_files + COUNT_OF(map_files); file++) {
        struct text_file text = set_up_map(file);
        write_file(file->saved_as, "%s\xe9", text.text);
        assert_refused(try_content(file->map), "save it as UTF-8");
        text_file_free(&text);
    }
}

static void a_misspelt_heading_is_pointed_out_in_every_table(void **state)
{
    (void)state;
    static const char *const slips[COUNT_OF(samples)] = {"rnage", "sped", "speeed", "hieght",
                                                         "raduis"};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        struct sample misspelt = samples[i];
        size_t column = strcmp(misspelt.file, "log.csv") == 0 ? 4 : 2;
        misspelt.cells[0][column] = slips[i];
        save_clean_tables();
        save_table(&misspelt, &clean);
        if (column == 4)
            try_log(MOVEMENT_LOG_DEFAULTS);
        else
            try_content(NULL);
        char *wanted =
            format_text("%s:1:%zu: warning: unknown column \"%s\": did you mean \"%s\"?",
                        misspelt.file, column + 1, slips[i], samples[i].cells[0][column]);
        assert_contains(last_report(), wanted);
        free(wanted);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_clean_files_give_what_they_say),
        IN_FOLDER(every_table_may_have_any_encoding_and_line_ends),
        IN_FOLDER(every_table_may_have_any_layout),
        IN_FOLDER(every_tiled_file_may_have_any_encoding_and_line_ends),
        IN_FOLDER(a_legacy_code_page_is_refused_with_the_cure),
        IN_FOLDER(a_misspelt_heading_is_pointed_out_in_every_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
