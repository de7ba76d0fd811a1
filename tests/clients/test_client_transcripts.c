/* The C library against the transcripts that the JavaScript and C# libraries share. */
#include <glob.h>
#include <stdlib.h>

#include <testing.h>

#include "transcript.h"

static void check_transcript(const char *path)
{
    FILE *expected = fopen(path, "r"), *actual = tmpfile();
    assert_true(expected && actual);
    transcript_run(expected, actual);
    rewind(expected);
    rewind(actual);
    size_t line = 1;
    for (int wanted = 0; wanted != EOF; line += wanted == '\n')
        if ((wanted = fgetc(expected)) != fgetc(actual))
            fail_msg("%s:%zu differs", path, line);
    fclose(expected);
    fclose(actual);
}

static void every_transcript_is_reproduced(void **state)
{
    (void)state;
    glob_t found;
    assert_int_equal(glob(SOURCE_DIR "/tests/clients/transcripts/*.txt", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        check_transcript(found.gl_pathv[i]);
    globfree(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_transcript_is_reproduced)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
