#include <string.h>

#include "core/diag.h"
#include "spec/diagnostics/core.h"
#include "tests/support/test.h"

static struct vsk_loc add_file(struct vsk_diags *diags, const char *text, const char *word)
{
    struct vsk_loc loc = {0, (uint32_t)(strstr(text, word) - text), (uint32_t)strlen(word)};

    *diags = (struct vsk_diags){&vsk_builtin_spec};
    assert_ok(vsk_sources_add(&diags->sources, "a.vsh", text, strlen(text), false, &loc.file));
    return loc;
}

static void assert_shown_as(struct vsk_diags *diags, const char *expected)
{
    struct vsk_buffer text;

    assert_ok(vsk_diagnostic_format(diags->list.items, false, &text));
    assert_string_equal(text.data, expected);
    vsk_buffer_release(&text);
    vsk_diags_release(diags);
}

TEST(every_line_end_gives_the_same_place)
{
    static const char *const texts[] = {"one\n\ntwo three\n", "one\r\n\r\ntwo three\r\n",
                                        "\xef\xbb\xbfone\r\rtwo three"};

    for (size_t i = 0; i < VSK_COUNT(texts); i++) {
        struct vsk_diags diags;

        vsk_report(&diags, VSK_DIAG_HANG, add_file(&diags, texts[i], "three"), "stuck");
        vsk_help(&diags, "go on");
        assert_shown_as(&diags, "a.vsh:3:5: error: stuck [hang]\n"
                                "    3 | two three\n"
                                "      |     ^~~~~\n"
                                "help: go on\n");
    }
}

TEST(the_caret_allows_for_tabs_and_control_bytes_stay_text)
{
    struct vsk_diags diags;

    vsk_report(&diags, VSK_DIAG_HANG, add_file(&diags, "\t\xc3\xa9 x \033[2J", "x"), "a\nb");
    vsk_help(&diags, "go on");
    assert_shown_as(&diags, "a.vsh:1:5: error: a?b [hang]\n"
                            "    1 |     \xc3\xa9 x ?[2J\n"
                            "      |       ^\n"
                            "help: go on\n");
}

TEST(repeats_are_dropped_and_the_number_is_capped)
{
    struct vsk_diags diags;
    const struct vsk_loc loc = add_file(&diags, "x", "x");

    vsk_report(&diags, VSK_DIAG_HANG, loc, "stuck");
    vsk_report(&diags, VSK_DIAG_HANG, loc, "stuck");
    assert_int_equal(diags.list.count, 1);
    for (int i = 0; i < 1000; i++)
        assert_int_equal(vsk_report(&diags, VSK_DIAG_HANG, loc, "%d", i), VSK_BAD_INPUT);
    assert_int_equal(diags.list.count, VSK_MAX_DIAGNOSTICS + 1);
    assert_string_equal(diags.list.items[VSK_MAX_DIAGNOSTICS].name, "too-many-diagnostics");
    vsk_diags_release(&diags);
}

TEST(the_nearest_name_is_suggested)
{
    struct vsk_suggestion slip = {"Projecton"};
    struct vsk_suggestion stranger = {"zzz"};

    for (const char *const *name = (const char *const[]){"model", "projection", NULL}; *name;
         name++) {
        vsk_suggest(&slip, *name);
        vsk_suggest(&stranger, *name);
    }
    assert_string_equal(slip.best, "projection");
    assert_true(slip.is_close);
    assert_false(stranger.is_close);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_line_end_gives_the_same_place),
        cmocka_unit_test(the_caret_allows_for_tabs_and_control_bytes_stay_text),
        cmocka_unit_test(repeats_are_dropped_and_the_number_is_capped),
        cmocka_unit_test(the_nearest_name_is_suggested),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
