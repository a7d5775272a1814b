/* The key of the compiler's output follows the toolkit that the compiler would find. */
#include "cache/compile_key.h"
#include "base/hash.h"
#include "os/os.h"
#include "unit.h"

#include <sys/stat.h>
#include <unistd.h>

static clp_digest key_for(clp_form form)
{
    static const clp_list none;
    clp_buf text = {0};
    assert_true(
        clp_key_add_compile(&text, clp_span_of("int x;"), &none, &none, CLP_FORM_BIT(form), &none));
    clp_digest key = clp_digest_of(clp_buf_span(&text));
    clp_buf_free(&text);
    return key;
}

TEST(follows_the_toolkit)
{
    clp_buf folder = {0};
    assert_int_equal(clp_os_temporary_folder("toolkit", &folder), 0);
    assert_int_equal(chdir(folder.data), 0);
    clp_os_set_env("PATH", "bin");
    clp_os_make_folders("bin", false);
    clp_os_make_folders("nvvm/libdevice", false);
    clp_os_write("nvvm/libdevice/libdevice.10.bc", clp_span_of("one"), CLP_WRITE_OUTPUT);
    clp_digest without = key_for(CLP_PTX), other_form = key_for(CLP_SPIRV);

    clp_os_write("bin/ptxas", clp_span_of(""), CLP_WRITE_OUTPUT);
    assert_int_equal(chmod("bin/ptxas", S_IRWXU), 0);
    clp_digest with = key_for(CLP_PTX);
    clp_os_write("nvvm/libdevice/libdevice.10.bc", clp_span_of("two"), CLP_WRITE_OUTPUT);
    clp_digest changed = key_for(CLP_PTX), other_form_again = key_for(CLP_SPIRV);

    clp_os_remove_tree(folder.data);
    clp_buf_free(&folder);
    assert_string_not_equal(without.hex, with.hex);
    assert_string_not_equal(with.hex, changed.hex);
    assert_string_equal(other_form.hex, other_form_again.hex);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(follows_the_toolkit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
