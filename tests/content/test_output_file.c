/* An output never costs the user a file. */
#include "folder.h"

#include <sys/stat.h>
#include <unistd.h>

#include <common/output_file.h>

static void assert_holds(const char *path, const char *text)
{
    struct text_file file;
    assert_true(text_file_read(&file, path, 100, &(struct failure){""}));
    assert_string_equal(file.text, text);
    text_file_free(&file);
}

static void the_old_file_stays_until_the_new_one_is_complete(void **state)
{
    (void)state;
    struct failure failure;
    write_file("old", "old");
    assert_int_equal(chmod("old", 0640) | symlink("old", "link"), 0);
    FILE *stream = output_open("link", &failure);
    fputs("new", stream);
    fflush(stream);
    assert_holds("old", "old");
    assert_true(output_commit(stream, "link", &failure));
    assert_holds("old", "new");
    struct stat status;
    assert_int_equal(stat("old", &status), 0);
    assert_int_equal(status.st_mode & ACCESSPERMS, 0640);
    assert_null(output_open("no/such/folder", &failure));
    assert_contains(failure.text, "cannot write no/such/folder");
}

static void one_file_is_known_under_any_of_its_names(void **state)
{
    (void)state;
    write_file("a", "a");
    assert_int_equal(link("a", "hard") | symlink(".", "here"), 0);
    assert_true(output_is_same_file("a", "hard"));
    assert_true(output_is_same_file("not_yet", "./here/not_yet"));
    assert_false(output_is_same_file("a", "not_yet"));
    assert_false(output_is_same_file("/dev/null", "/dev/null"));
}

static void a_declared_output_is_refused_as_an_input(void **state)
{
    (void)state;
    write_file("scenes.csv", "name,width,height\nyard,10,10\n");
    write_file("statuses.csv", "name\n");
    load_content(NULL);
    output_declare("json", "statuses.csv");
    assert_refused(try_content(NULL), "this file is read, so --json must not write over it");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_old_file_stays_until_the_new_one_is_complete),
        IN_FOLDER(one_file_is_known_under_any_of_its_names),
        IN_FOLDER(a_declared_output_is_refused_as_an_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
