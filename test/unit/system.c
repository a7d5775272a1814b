/* What every system's folder in runtime/os must do alike. */
#include "base/strings.h"
#include "os/os.h"
#include "unit.h"

#include <errno.h>

#define FOLDER u8"system files/d\u00e9j\u00e0 \u65e5\u672c"

static void write_and_read(const char *path, const char *text)
{
    clp_buf got = {0};
    clp_file_info info;
    assert_int_equal(clp_os_write(path, clp_span_of(text), CLP_WRITE_PRIVATE), 0);
    assert_int_equal(clp_os_read_regular(path, 100, &got, &info), 0);
    assert_string_equal(clp_buf_str(&got), text);
    assert_true(info.is_file && info.size == got.size && !info.is_public);
    assert_true(info.modified > clp_os_date() - 100 && info.modified < clp_os_date() + 100);
    clp_buf_free(&got);
}

TEST(a_file_is_replaced_listed_and_removed)
{
    clp_list names = {0};
    clp_buf got = {0};
    clp_file_info info;
    assert_int_equal(clp_os_make_folders(FOLDER, true), 0);
    assert_true(!clp_os_info(FOLDER, &info) && info.is_private && !clp_os_can_write(FOLDER));
    write_and_read(FOLDER u8"/\u00e4", "first\r\n\x1a.");
    write_and_read(FOLDER u8"/\u00e4", "");
    write_and_read(FOLDER u8"/\u00e4", "third");
    assert_int_equal(clp_os_read(FOLDER u8"/\u00e4", 4, &got), EFBIG);
    assert_int_equal(clp_os_read_regular(FOLDER, 4, &got, &info), EISDIR);
    assert_int_equal(clp_os_make_folders(FOLDER u8"/\u00e4", true), ENOTDIR);
    assert_true(!clp_os_list(FOLDER, &names) && names.count == 1);
    assert_string_equal(names.items[0], u8"\u00e4");
    assert_int_equal(clp_os_remove(FOLDER u8"/\u00e4"), 0);
    assert_int_equal(clp_os_read(FOLDER u8"/\u00e4", 4, &got), ENOENT);
    clp_list_free(&names);
    clp_buf_free(&got);
}

TEST(a_file_has_one_holder_at_a_time)
{
    static const char path[] = "system files/held";
    clp_held_file first, second;
    char got[4];
    assert_int_equal(clp_os_make_folders("system files", true), 0);
    clp_os_remove(path);
    assert_int_equal(clp_os_hold(path, &first), 0);
    assert_int_equal(clp_os_hold(path, &second), EBUSY);
    assert_false(clp_os_read_held(first, got, sizeof got));
    assert_true(clp_os_write_held(first, "one", 4) && clp_os_write_held(first, "two", 4));
    clp_os_let_go(first);
    assert_int_equal(clp_os_hold(path, &second), 0);
    assert_true(clp_os_read_held(second, got, sizeof got));
    assert_string_equal(got, "two");
    clp_os_let_go(second);
}

TEST(a_path_may_be_long)
{
    clp_buf path = {0};
    clp_buf_puts(&path, "system files");
    while (path.size < 400)
        clp_buf_puts(&path, "/a folder among many");
    assert_int_equal(clp_os_make_folders(path.data, true), 0);
    clp_buf_puts(&path, "/file");
    write_and_read(path.data, "far down");
    clp_buf_free(&path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_file_is_replaced_listed_and_removed),
                                       cmocka_unit_test(a_file_has_one_holder_at_a_time),
                                       cmocka_unit_test(a_path_may_be_long)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
