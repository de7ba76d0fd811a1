#include "testing.h"

#include <stdlib.h>

#include <common/memory.h>
#include <proto/text.h>

static bool are_one_name(const char *left, const char *right)
{
    char *a = name_fold(bytes_of_text(left)), *b = name_fold(bytes_of_text(right));
    bool same = strcmp(a, b) == 0;
    free(a);
    free(b);
    return same;
}

static void case_form_and_invisible_characters_make_no_new_name(void **state)
{
    (void)state;
    assert_true(are_one_name("Zo\u00eb", "zoe\u0308"));
    assert_true(are_one_name("Stra\u00dfe", "STRASSE"));
    assert_true(are_one_name("\uff21nn", "a\u200bnn"));
    assert_false(are_one_name("Zo\u00eb", "Zoe"));
}

static void names_may_be_in_any_script(void **state)
{
    (void)state;
    const char *names[] = {"ann", "Ann Lee", "\u674e\u96f7", "<b>'\"", "\U0001f409"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_true(name_is_valid(bytes_of_text(names[i])));
}

static void names_that_cannot_be_seen_or_told_apart_are_refused(void **state)
{
    (void)state;
    const char *names[] = {"", " ", " ann", "ann\u00a0", "\u200b", "a\nb", "a\u2028b", "\xff"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_false(name_is_valid(bytes_of_text(names[i])));
    assert_false(name_is_valid((struct bytes){(const uint8_t *)"a\0b", 3}));
}

static void unassigned_character_is_for_chat_and_not_for_names(void **state)
{
    (void)state;
    struct bytes text = bytes_of_text("ann\U00050000");
    assert_true(text_is_printable(text));
    assert_false(name_is_valid(text));
}

static void a_name_may_fill_its_limit(void **state)
{
    (void)state;
    uint8_t name[MAX_NAME_BYTES + 1];
    memset(name, 'a', sizeof name);
    assert_true(name_is_valid((struct bytes){name, MAX_NAME_BYTES}));
    assert_false(name_is_valid((struct bytes){name, MAX_NAME_BYTES + 1}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_form_and_invisible_characters_make_no_new_name),
        cmocka_unit_test(names_may_be_in_any_script),
        cmocka_unit_test(names_that_cannot_be_seen_or_told_apart_are_refused),
        cmocka_unit_test(unassigned_character_is_for_chat_and_not_for_names),
        cmocka_unit_test(a_name_may_fill_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
