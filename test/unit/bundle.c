#include "format/macros.h"
#include "format/records.h"
#include "forms/bundle_layout.h"
#include "unit.h"

#include <stdio.h>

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

/* The sample, with enough copies of its last image to get an index. */
static clp_buf write_indexed_sample(void)
{
    clp_buf plain = write_sample(), bytes = {0}, error = {0};
    clp_bundle bundle;
    assert_false(clp_bundle_has_index(clp_buf_span(&plain)));
    assert_true(clp_bundle_read(clp_buf_span(&plain), &bundle, &error));
    while (bundle.count <= CLP_MOST_PLAIN_IMAGES)
        clp_bundle_add(&bundle, &bundle.images[1]);
    clp_bundle_write(&bundle, &bytes);
    clp_bundle_free(&bundle);
    clp_buf_free(&plain);
    return bytes;
}

/* Whether a reading in parts gets the sample's first image. If so, that must be the right one. */
static bool gets_first_image(clp_origin origin)
{
    clp_bundle bundle;
    clp_buf error = {0};
    bool ok = clp_bundle_open(origin, &bundle, &error) && bundle.parts &&
              clp_bundle_read_table(&bundle, &error) &&
              clp_bundle_fetch(&bundle, bundle.images, &error);
    if (ok) {
        assert_string_equal(bundle.images[0].options, "-DA=1");
        assert_true(clp_span_equal(bundle.images[0].data, (clp_span){"a\0b", 3}));
    }
    clp_bundle_free(&bundle);
    clp_buf_free(&error);
    return ok;
}

TEST(no_cut_or_flip_gives_a_wrong_part)
{
    clp_buf bytes = write_indexed_sample();
    clp_origin whole = {.memory = bytes.data, .size = bytes.size};
    size_t unread = 0;
    assert_true(gets_first_image(whole));
    for (size_t i = 0; i < bytes.size; i++) {
        assert_false(gets_first_image((clp_origin){.memory = bytes.data, .size = i}));
        bytes.data[i] ^= 0x10;
        if (gets_first_image(whole))
            unread++;
        bytes.data[i] ^= 0x10;
    }
    /* The checksum of the whole, the headers of three records, a form's name, and some padding. */
    assert_int_equal(unread, 8 + 3 * 16 + 8 + 7 + 7 + 4);
    clp_buf_free(&bytes);
}

TEST(a_file_that_is_cut_while_it_is_open_gives_an_error)
{
    static const char path[] = "cut-while-open.clb";
    clp_buf bytes = write_indexed_sample(), error = {0};
    clp_open_file file;
    clp_bundle bundle;
    assert_int_equal(clp_os_write(path, clp_buf_span(&bytes), CLP_WRITE_OUTPUT), 0);
    assert_int_equal(clp_os_open(path, &file), 0);
    assert_true(clp_bundle_open((clp_origin){.file = &file, .size = file.size}, &bundle, &error));
    assert_true(clp_bundle_read_table(&bundle, &error));
    assert_int_equal(fclose(fopen(path, "wb")), 0);
    assert_false(clp_bundle_fetch(&bundle, bundle.images, &error));
    assert_has(error.data, "cut short");
    clp_os_close(&file);
    clp_os_remove(path);
    clp_bundle_free(&bundle);
    clp_buf_free(&bytes);
    clp_buf_free(&error);
}

TEST(a_reader_that_knows_no_index_finds_the_same_images)
{
    clp_buf bytes = write_indexed_sample(), error = {0};
    clp_bundle bundle;
    bytes.data[CLP_HEADER_SIZE] = 'X';
    clp_records_end(&bytes);
    assert_true(clp_bundle_read(clp_buf_span(&bytes), &bundle, &error));
    assert_int_equal(bundle.count, CLP_MOST_PLAIN_IMAGES + 1);
    assert_string_equal(bundle.images[0].options, "-DA=1");
    assert_true(clp_span_equal(bundle.images[1].data, (clp_span){"a\0b", 3}));
    clp_bundle_free(&bundle);
    clp_buf_free(&bytes);
}

static const char *names_of(const char *first, const char *second, clp_bundle *owner)
{
    clp_index names = {0};
    clp_buf record = {0};
    clp_index_add(&names, first);
    clp_index_add(&names, second);
    clp_names_write(&names, &record);
    const char *kept = clp_bundle_keep(owner, clp_buf_span(&record)).data;
    clp_index_free(&names);
    clp_buf_free(&record);
    return kept;
}

TEST(texts_that_alternate_are_stored_once)
{
    static const char *const kernels[] = {"kernel\tone", "kernel\ttwo", ""};
    static const char *const own_names[] = {"a", "b", "c"};
    clp_bundle bundle = {0}, read;
    clp_buf bytes = {0}, error = {0};
    for (size_t i = 0; i <= CLP_MOST_PLAIN_IMAGES; i++)
        clp_bundle_add(&bundle, &(clp_image){.form = CLP_SPIRV,
                                             .data = clp_span_of(own_names[i % 2]),
                                             .kernels = kernels[i % 3],
                                             .names = names_of("k", own_names[i % 3], &bundle)});
    clp_bundle_write(&bundle, &bytes);
    assert_true(clp_bundle_read(clp_buf_span(&bytes), &read, &error));
    for (size_t i = 0; i <= CLP_MOST_PLAIN_IMAGES; i++) {
        const clp_image *image = &read.images[i];
        assert_string_equal(image->kernels, kernels[i % 3]);
        assert_ptr_equal(image->kernels, read.images[i % 3].kernels);
        assert_true(clp_span_is(image->data, own_names[i % 2]));
        assert_ptr_equal(image->data.data, read.images[i % 2].data.data);
        assert_ptr_equal(image->names, read.images[0].names);
        assert_true(clp_names_have(clp_span_of(image->names), clp_span_of(own_names[i % 3])));
    }
    assert_int_equal(strlen(read.images[0].names), 4 * 8);
    clp_bundle_free(&bundle);
    clp_bundle_free(&read);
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
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_is_tried_once_and_source_last),
        cmocka_unit_test(images_survive_a_round_trip),
        cmocka_unit_test(every_cut_and_flip_is_refused),
        cmocka_unit_test(no_cut_or_flip_gives_a_wrong_part),
        cmocka_unit_test(a_file_that_is_cut_while_it_is_open_gives_an_error),
        cmocka_unit_test(a_reader_that_knows_no_index_finds_the_same_images),
        cmocka_unit_test(texts_that_alternate_are_stored_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
