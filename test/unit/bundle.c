#include "forms/bundle.h"
#include "os/os.h"
#include "unit.h"

static clp_buf write_sample(void)
{
    clp_bundle bundle = {0};
    clp_buf bytes = {0};
    clp_bundle_add(&bundle,
                   &(clp_image){.form = CLP_SPIRV, .data = {"a\0b", 3}, .options = "-DA=1"});
    clp_bundle_add(&bundle,
                   &(clp_image){.form = CLP_SOURCE, .data = {"a\0b", 3}, .needs = "images"});
    clp_bundle_write(&bundle, &bytes);
    clp_bundle_free(&bundle);
    return bytes;
}

static bool reads(clp_span bytes)
{
    clp_bundle bundle;
    clp_buf error = {0};
    bool ok = clp_bundle_read(bytes, &bundle, &error);
    assert_true(ok == !error.size);
    clp_bundle_free(&bundle);
    clp_buf_free(&error);
    return ok;
}

TEST(images_survive_a_round_trip)
{
    clp_buf bytes = write_sample(), error = {0};
    clp_bundle bundle;
    assert_true(clp_bundle_read(clp_buf_span(&bytes), &bundle, &error));
    assert_int_equal(bundle.count, 2);
    assert_string_equal(bundle.images[0].options, "-DA=1");
    assert_string_equal(bundle.images[1].needs, "images");
    assert_int_equal(bundle.images[1].data.size, 3);
    assert_ptr_equal(bundle.images[0].data.data, bundle.images[1].data.data);
    clp_bundle_free(&bundle);
    clp_buf_free(&bytes);
}

TEST(every_cut_and_flip_is_refused)
{
    clp_buf bytes = write_sample();
    for (size_t i = 8; i < bytes.size; i++) {
        assert_false(reads((clp_span){bytes.data, i}));
        bytes.data[i] ^= 0x10;
        assert_false(reads(clp_buf_span(&bytes)));
        bytes.data[i] ^= 0x10;
    }
    clp_buf_free(&bytes);
}

TEST(every_form_is_tried_once_and_source_last)
{
    clp_form_set seen = 0;
    clp_form last = CLP_NO_FORM;
    FOR_FORMS (form, CLP_ALL_FORMS) {
        assert_int_equal(clp_form_named(clp_span_of(CLP_FORMS[form]->name)), form);
        seen |= CLP_FORM_BIT(form);
        last = form;
    }
    assert_int_equal(seen, CLP_ALL_FORMS);
    assert_int_equal(last, CLP_SOURCE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_form_is_tried_once_and_source_last),
                                       cmocka_unit_test(images_survive_a_round_trip),
                                       cmocka_unit_test(every_cut_and_flip_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
