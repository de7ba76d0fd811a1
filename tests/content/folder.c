#include "folder.h"

#include <ftw.h>
#include <unistd.h>

#include <common/array.h>

static char *folder, *report;
static size_t report_size;
static struct content *loaded_content;
static struct movement_log *loaded_log;

static void forget_last_load(void)
{
    content_free(loaded_content);
    movement_log_free(loaded_log);
    free(report);
    loaded_content = NULL;
    loaded_log = NULL;
    report = NULL;
}

int enter_folder(void **state)
{
    (void)state;
    const char *temporary = getenv("TMPDIR");
    folder = format_text("%s/sightline-content-XXXXXX", temporary ? temporary : "/tmp");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int leave_folder(void **state)
{
    (void)state;
    forget_last_load();
    int result = chdir("/") || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(folder);
    return result;
}

void write_bytes(const char *name, const void *bytes, size_t size)
{
    FILE *stream = fopen(name, "wbe");
    assert_non_null(stream);
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    assert_int_equal(fclose(stream), 0);
}

static void write_formatted(const char *name, char quote, const char *format, va_list arguments)
{
    char *text;
    assert_true(vasprintf(&text, format, arguments) >= 0);
    for (char *at = text; (at = strchr(at, quote));)
        *at++ = '"';
    write_bytes(name, text, strlen(text));
    free(text);
}

void write_file(const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_formatted(name, '"', format, arguments);
    va_end(arguments);
}

void write_markup(const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_formatted(name, '\'', format, arguments);
    va_end(arguments);
}

void write_repeated(const char *name, const char *head, const char *piece, size_t times,
                    const char *tail)
{
    uint8_t *text = NULL;
    append_bytes(&text, head, strlen(head));
    for (size_t i = 0; i < times; i++)
        append_bytes(&text, piece, strlen(piece));
    append_bytes(&text, tail, strlen(tail) + 1);
    write_markup(name, "%s", (char *)text);
    arrfree(text);
}

void copy_fixture(const char *fixture, const char *name)
{
    char *path = format_text(FIXTURES "%s", fixture);
    struct text_file file;
    assert_true(text_file_read(&file, path, 1 << 20, &(struct failure){""}));
    write_bytes(name, file.text, file.size);
    text_file_free(&file);
    free(path);
}

static FILE *start_report(void)
{
    forget_last_load();
    return open_memstream(&report, &report_size);
}

const struct content *try_options(struct content_options options)
{
    FILE *stream = start_report();
    options.data_folder = options.data_folder ? options.data_folder : ".";
    loaded_content = content_open(&options, stream);
    fclose(stream);
    return loaded_content;
}

const struct content *try_content(const char *map)
{
    return try_options((struct content_options){.map_path = map});
}

const struct movement_log *try_log(struct movement_log_options options)
{
    FILE *stream = start_report();
    loaded_log = movement_log_load("log.csv", options, stream);
    fclose(stream);
    return loaded_log;
}

static const void *or_fail(const void *loaded)
{
    if (!loaded)
        print_error("%s", report);
    assert_non_null(loaded);
    return loaded;
}

const struct content *load_content(const char *map)
{
    return or_fail(try_content(map));
}

const struct movement_log *load_log(struct movement_log_options options)
{
    return or_fail(try_log(options));
}

const char *last_report(void)
{
    return report;
}

void assert_ground(const struct content *content, const char *picture)
{
    const struct ground *ground = &content->scenes[0].ground;
    char *drawn = NULL;
    for (int y = 0; y < (int)ground->height_m; y++) {
        for (int x = 0; x < (int)ground->width_m; x++) {
            struct vec2 centre = {(float)x + 0.5F, (float)y + 0.5F};
            arrput(drawn, ground_is_free(ground, centre) ? '.' : '#');
        }
        arrput(drawn, ' ');
    }
    arrput(drawn, '\0');
    assert_string_equal(drawn, picture);
    arrfree(drawn);
}
