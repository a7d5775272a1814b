#include "source/text.h"
#include "base/strings.h"
#include "unit.h"

#define CLEANS(raw, clean) cleans((clp_span){raw, sizeof(raw) - 1}, clean)

static void cleans(clp_span raw, const char *clean)
{
    clp_buf out = {0};
    assert_true(clp_clean_text(raw, &out));
    assert_string_equal(clp_buf_str(&out), clean);
    clp_buf_free(&out);
}

TEST(encodings_become_utf8)
{
    CLEANS("\xef\xbb\xbfx\r\ny\rz\r\r\n\x1a", "x\ny\nz\n");
    CLEANS("\xff\xfex\0\xe9\0", "x\xc3\xa9");
    CLEANS("\xfe\xff\0x\xd8\x3d\xde\x00\x1a", "x\xf0\x9f\x98\x80");
    CLEANS("\xff\xfe\0\0x\0\0\0\x03\x20\0\0", "x ");
    CLEANS("\0\0\xfe\xff\0\0\0x", "x");
}

TEST(bytes_with_no_mark_pass_through)
{
    CLEANS("// \xe9\xa0x", "// \xe9\xa0x");
    CLEANS("// \x93\xfa\x96\x7b \xc3\xa9", "// \x93\xfa\x96\x7b \xc3\xa9");
}

TEST(wide_text_with_no_mark_is_refused)
{
    clp_buf out = {0};
    assert_false(clp_clean_text((clp_span){"\0x\0y", 4}, &out));
    assert_false(clp_clean_text((clp_span){"x\0y\0", 4}, &out));
    assert_false(clp_clean_text((clp_span){"x\0\0\0y\0\0\0", 8}, &out));
    assert_int_equal(out.size, 0);
}

TEST(half_a_surrogate_pair_is_not_text)
{
    clp_buf out = {0};
    assert_false(clp_clean_text((clp_span){"\xfe\xff\xd8\x3d\0x", 6}, &out));
    assert_false(clp_clean_text((clp_span){"\xfe\xff\xd8\x3d", 4}, &out));
    assert_false(clp_clean_text((clp_span){"\xfe\xff\xde\x01", 4}, &out));
    clp_buf_free(&out);
}

TEST(utf32_has_no_surrogates_and_ends_with_unicode)
{
    clp_buf out = {0};
    assert_false(clp_clean_text((clp_span){"\0\0\xfe\xff\0\0\xd8\x3d\0\0\xde\x01", 12}, &out));
    assert_false(clp_clean_text((clp_span){"\xff\xfe\0\0\0\0\x11\0", 8}, &out));
    clp_buf_free(&out);
}

TEST(each_length_of_utf8_is_written_to_its_limits)
{
    CLEANS("\xfe\xff\0\x7f\0\x80\x07\xff\x08\0", "\x7f\xc2\x80\xdf\xbf\xe0\xa0\x80");
    CLEANS("\xfe\xff\xd7\xff\xe0\0\xff\xff", "\xed\x9f\xbf\xee\x80\x80\xef\xbf\xbf");
    CLEANS("\xff\xfe\0\xd8\0\xdc\xff\xdb\xff\xdf", "\xf0\x90\x80\x80\xf4\x8f\xbf\xbf");
    CLEANS("\0\0\xfe\xff\0\1\0\0\0\x10\xff\xff", "\xf0\x90\x80\x80\xf4\x8f\xbf\xbf");
}

TEST(literals_keep_their_bytes)
{
    CLEANS("\"\xe9\xc2\xa0\"\xc2\xa0", "\"\xe9\xc2\xa0\" ");
}

TEST(words_survive_a_round_trip)
{
    clp_list words = {0}, again = {0};
    clp_buf text = {0};
    assert_true(clp_split_words("a 'b c' \"d\\\"e\" ''", &words));
    assert_int_equal(words.count, 4);
    clp_join_words(&words, &text);
    assert_true(clp_split_words(text.data, &again));
    for (size_t i = 0; i < 4; i++)
        assert_string_equal(words.items[i], again.items[i]);
    assert_false(clp_split_words("'open", &again));
    clp_list_free(&words);
    clp_list_free(&again);
    clp_buf_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encodings_become_utf8),
        cmocka_unit_test(bytes_with_no_mark_pass_through),
        cmocka_unit_test(wide_text_with_no_mark_is_refused),
        cmocka_unit_test(half_a_surrogate_pair_is_not_text),
        cmocka_unit_test(utf32_has_no_surrogates_and_ends_with_unicode),
        cmocka_unit_test(each_length_of_utf8_is_written_to_its_limits),
        cmocka_unit_test(literals_keep_their_bytes),
        cmocka_unit_test(words_survive_a_round_trip)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
