/* Which image the loader picks, for devices and bundles that are only described. */
#include "load/choose.h"
#include "load/variants.h"
#include "source/build_options.h"
#include "unit.h"

enum { NONE = -1, MOST_DEVICES = 2 };

typedef struct {
    const char *name, *platform, *arch;
} description;

static const description CPU = {"A CPU", "A platform", ""};
static const description AMD = {"gfx90a:sramecc+:xnack-", "AMD Accelerated Parallel Processing",
                                "gfx90a:sramecc+:xnack-"};
static const description INTEL = {"Iris", "Intel(R) OpenCL Graphics", "intel-tgllp"};
static const description NVIDIA = {"A100", "NVIDIA CUDA", "sm_80"};

/* What the last choice left. */
static clp_buf steps, options_in_force;

static clp_device device_of(description d)
{
    clp_device device = {.driver = clp_driver_of(d.platform), .opencl = 300, .address_bits = 64};
    clp_buf_puts(&device.name, d.name);
    clp_buf_puts(&device.platform_name, d.platform);
    clp_buf_puts(&device.arch, d.arch);
    clp_buf_puts(&device.il_versions, "SPIR-V_1.0");
    clp_buf_puts(&device.extensions, "cl_khr_fp64");
    return device;
}

/* The index of the first round's first image. `images` ends with one that has no options. */
static int choose_for(const description *devices, size_t count, const clp_image *images,
                      const char *options)
{
    clp_load load = {.devices = clp_zalloc(count, sizeof(clp_device)), .device_count = count};
    for (size_t i = 0; i < count; i++)
        load.devices[i] = device_of(devices[i]);
    for (const clp_image *image = images; image->options; image++)
        clp_bundle_add(&load.bundle, image);
    assert_true(clp_options_parse(options, &load.options, &load.steps));
    clp_variants_survey(&load);
    const clp_image *chosen[MOST_DEVICES];
    clp_choice choice = {.load = &load, .images = chosen};
    int index = NONE;
    clp_list in_force = {0};
    if (clp_choice_next(&choice)) {
        index = (int)(chosen[0] - load.bundle.images);
        clp_fit_options(&load, chosen[0], &in_force);
    }
    clp_buf_free(&steps);
    clp_buf_puts(&steps, clp_buf_str(&load.steps));
    clp_buf_free(&options_in_force);
    clp_options_format(&in_force, &options_in_force);
    clp_list_free(&in_force);
    clp_load_close(&load);
    return index;
}

static int choose(description device, const clp_image *images, const char *options)
{
    return choose_for(&device, 1, images, options);
}

#define IMAGES(...) ((const clp_image[]){__VA_ARGS__, {.options = NULL}})
#define IMAGE(kind, ...)                                                                           \
    {                                                                                              \
        .form = (kind), .common = "-DC=1", .sees = "-", .options = __VA_ARGS__                     \
    }
#define TEXT(...) IMAGE(CLP_OPENCL_C, __VA_ARGS__)

TEST(whom_it_is_meant_for_comes_first)
{
    const clp_image *images =
        IMAGES(TEXT("", .meant_for = "gfx1100\nsm_90"), TEXT("-DA=1"),
               TEXT("-DA=1 -DB=1", .meant_for = "H100\nNVIDIA CUDA"),
               TEXT("-DA=1 -DB=2 -DD=1", .meant_for = "sm_70\nintel-tgl\ngfx90a:xnack-"));
    assert_int_equal(choose(CPU, images, ""), 1);
    assert_int_equal(choose(NVIDIA, images, ""), 2);
    assert_int_equal(choose(INTEL, images, ""), 3);
    assert_int_equal(choose(AMD, images, ""), 3);
    assert_int_equal(choose(AMD, images, "-DA"), 1);
    assert_int_equal(choose(CPU, images, "-DB=1 -DA"), 2);
    images = IMAGES(TEXT("", .meant_for = "gfx90a:xnack+"), TEXT("", .meant_for = "NVIDIA CUDA"),
                    TEXT("", .meant_for = "sm_80"), TEXT("", .meant_for = "A CPU"), TEXT("-DA=1"));
    assert_int_equal(choose(AMD, images, ""), 4);
    assert_int_equal(choose(NVIDIA, images, ""), 2);
    assert_int_equal(choose(CPU, images, ""), 3);
    assert_int_equal(choose_for((description[]){NVIDIA, CPU}, 2, images, ""), 4);
}

TEST(a_permission_picks_its_variant)
{
    const clp_image *images = IMAGES(TEXT("-DN=1 -cl-mad-enable"), TEXT("-DN=1"),
                                     TEXT("-DN=1 -cl-fast-relaxed-math -cl-mad-enable"));
    assert_int_equal(choose(CPU, images, "-DN=1"), 1);
    assert_int_equal(choose(CPU, images, "-DN=1 -cl-mad-enable"), 0);
    assert_int_equal(choose(CPU, images, "-DN=1 -cl-unsafe-math-optimizations"), 0);
    assert_int_equal(choose(CPU, images, "-DN=1 -cl-fast-relaxed-math"), 2);
}

TEST(the_latest_ptx_that_runs_is_taken)
{
    const clp_image *images =
        IMAGES(IMAGE(CLP_PTX, "", .needs = "ptx-sm50"), IMAGE(CLP_PTX, "", .needs = "ptx-sm90"),
               IMAGE(CLP_PTX, "", .needs = "ptx-sm75"));
    assert_int_equal(choose(NVIDIA, images, ""), 2);
}

#define UNFIT .tested = "-cl_khr_fp64"

TEST(only_other_macros_forbid_standing_in)
{
    assert_int_equal(choose(CPU, IMAGES(TEXT("-DN=1", UNFIT), TEXT("-DN=2")), ""), NONE);
    assert_int_equal(choose(CPU, IMAGES(TEXT("-DN=1", UNFIT), TEXT("-DN=1 -cl-std=CL3.0")), ""), 1);
    const clp_image *images =
        IMAGES(TEXT("-DN=1", UNFIT, .meant_for = "X"), TEXT("-DN=2", .meant_for = "Y"));
    assert_int_equal(choose(CPU, images, ""), 1);
    images = IMAGES(TEXT("-DN=1", UNFIT, .meant_for = "X"), TEXT("-DN=2", .meant_for = "X"));
    assert_int_equal(choose(CPU, images, ""), NONE);
}

TEST(exact_source_keeps_its_own_options)
{
    const clp_image *images =
        IMAGES(IMAGE(CLP_SOURCE, "-DC=1 -DN=1"),
               IMAGE(CLP_SOURCE, "-DC=1 -cl-std=CL2.0 -cl-uniform-work-group-size -DN=2",
                     .meant_for = "sm_80"));
    assert_int_equal(choose(CPU, images, "-DN=2"), 1);
    assert_string_equal(options_in_force.data,
                        "-DC=1 -cl-std=CL2.0 -cl-uniform-work-group-size -DN=2");
    choose(NVIDIA, images, "-DN=3");
    assert_string_equal(options_in_force.data, "-DC=1 -DN=3");
    choose(NVIDIA, images, "-DN=2 -cl-std=CL2.0");
    assert_string_equal(options_in_force.data, "-DC=1 -DN=2 -cl-std=CL2.0");
    /* The command had no options, and so the one variant's are not common. */
    choose(CPU, IMAGES({.form = CLP_SOURCE, .sees = "-", .options = "-DN=1 -DM=1"}), "-DN=1");
    assert_string_equal(options_in_force.data, "-DN=1");
}

TEST(any_spelling_of_a_macro_is_found)
{
    const clp_image *images = IMAGES(TEXT("-DN=41"), TEXT("-D N=4\t-DM"), TEXT("-DN=\"5\""));
    assert_int_equal(choose(CPU, images, "-DN=4 -DM=1"), 1);
    assert_int_equal(choose(CPU, images, "-DN=5"), 2);
    assert_int_equal(choose(CPU, images, "-DN=1"), NONE);
}

TEST(binaries_for_several_devices_are_of_one_variant)
{
    const description other = {"gfx1100", AMD.platform, "gfx1100"};
    const clp_image *images = IMAGES(IMAGE(CLP_HSACO, "-DN=1", .needs = "hsaco:gfx1100"),
                                     IMAGE(CLP_HSACO, "-DN=2", .needs = "hsaco:gfx1100"),
                                     IMAGE(CLP_HSACO, "-DN=2", .needs = "hsaco:gfx90a"));
    assert_int_equal(choose_for((description[]){AMD, other}, 2, images, ""), 2);
    assert_int_equal(choose_for((description[]){other, AMD}, 2, images, "-DN=1"), NONE);
    assert_has(steps.data, "has no image of the variant that the first device gets");
}

TEST(a_refusal_names_the_nearest_of_many)
{
    enum { COUNT = 320 };
    static clp_image images[COUNT + 2];
    clp_list texts = {0};
    for (int i = 0; i < COUNT; i++) {
        clp_list_addf(&texts, "-DA=%d -DB=%d", i / 16, i % 16 * 10);
        images[i] = (clp_image)TEXT(texts.items[i]);
    }
    images[COUNT] = (clp_image)IMAGE(CLP_SPIRV, "-DA=7 -DB=42");
    assert_int_equal(choose(AMD, images, "-DA=7 -DB=42"), NONE);
    assert_string_equal(steps.data,
                        "SPIR-V: the device does not load SPIR-V\n"
                        "OpenCL C: it was compiled with '-DA=7 -DB=40', not with -DB=42\n"
                        "OpenCL C: it was compiled with '-DA=7 -DB=50', not with -DB=42\n"
                        "OpenCL C: it was compiled with '-DA=7 -DB=30', not with -DB=42\n"
                        "OpenCL C: and 317 more, of which none is nearer\n");
    clp_list_free(&texts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whom_it_is_meant_for_comes_first),
        cmocka_unit_test(a_permission_picks_its_variant),
        cmocka_unit_test(the_latest_ptx_that_runs_is_taken),
        cmocka_unit_test(only_other_macros_forbid_standing_in),
        cmocka_unit_test(exact_source_keeps_its_own_options),
        cmocka_unit_test(any_spelling_of_a_macro_is_found),
        cmocka_unit_test(binaries_for_several_devices_are_of_one_variant),
        cmocka_unit_test(a_refusal_names_the_nearest_of_many)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
