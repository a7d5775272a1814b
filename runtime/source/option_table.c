#include "source/option_table.h"

#define PERMISSION .role = CLP_PERMITS, .passed_with = CLP_ALL_FORMS
#define DEMAND .role = CLP_DEMANDS, .passed_with = CLP_ALL_FORMS, .link = CLP_LINK_IF_ANY
#define LOOSER_MATHS PERMISSION, .link = CLP_LINK_IF_ALL_WITH_REALS, .must_be_given = true
#define TUNING .role = CLP_TUNES_DRIVER, .is_hint = true
#define VENDORS(name) TUNING, .use = CLP_IS_RECORDED, .vendor = name
#define OUR_LEVEL TUNING, .use = CLP_IS_OWN_FLAG, .vendor = "amd"
#define DRIVERS_FILES .value = "FILE", .use = CLP_IS_REFUSED, .may_read_files = true

/* The first row that matches counts, so "-Wp," comes before "-W". */
/* clang-format off */
const clp_build_option CLP_BUILD_OPTIONS[] = {
    {"-D", "NAME[=VALUE]", .role = CLP_SETS_MACRO, .help = "Define a macro"},
    {"-U", "NAME", .role = CLP_SETS_MACRO, .help = "Undefine a macro"},
    {"-I", "DIR", .role = CLP_NAMES_FOLDER, .help = "Look for headers in DIR"},
    {"-w", .role = CLP_SETS_WARNINGS, .help = "Give no warnings"},
    {"-Wp,", "OPTIONS", .role = CLP_SETS_WARNINGS, .may_read_files = true},
    {"-Wf,", "OPTIONS", VENDORS("amd"), .may_read_files = true},
    {"-Wb,", "OPTIONS", VENDORS("amd"), .may_read_files = true},
    {"-W", "WARNING", .role = CLP_SETS_WARNINGS,
     .help = "Set one of Clang's warnings; -Werror makes all errors"},
    {"-g", TUNING, .use = CLP_IS_OWN_FLAG},
    {"-cl-std=", "VERSION", .link = CLP_LINK_NEWEST,
     .choices = "CL1.0 CL1.1 CL1.2 CL2.0 CL3.0 CL3.1 CLC++ CLC++1.0 CLC++2021",
     .help = "CL1.0, CL1.1, CL1.2 (the default), CL2.0, CL3.0, CL3.1, CLC++ or CLC++2021"},
    {"-cl-fp32-correctly-rounded-divide-sqrt", DEMAND, .binds_device_code = true,
     .help = "Round / and sqrt exactly"},
    {"-cl-kernel-arg-info", DEMAND, .help = "Keep argument names even with --strip"},
    {"-cl-opt-disable", .use = CLP_IS_RECORDED, .passed_with = CLP_ALL_FORMS,
     .link = CLP_LINK_IF_ALL, .covers_link = true,
     .help = "The same as -O0, and the driver is told so too"},
    {"-cl-no-subgroup-ifp", PERMISSION, .use = CLP_IS_RECORDED, .link = CLP_LINK_IF_ALL,
     .is_hint = true},
    {"-cl-strict-aliasing", PERMISSION, .link = CLP_LINK_IF_ALL, .is_hint = true},
    {"-cl-single-precision-constant", .link = CLP_LINK_IF_ALL, .must_be_given = true,
     .help = "Read 1.0 as a float"},
    {"-cl-fast-relaxed-math", LOOSER_MATHS,
     .macros = "__FAST_RELAXED_MATH__ __FAST_MATH__ __FINITE_MATH_ONLY__",
     .help = "All of the next four"},
    {"-cl-finite-math-only", LOOSER_MATHS, .implied_by = "-cl-fast-relaxed-math",
     .macros = "__FINITE_MATH_ONLY__", .help = "Assume no NaN and no infinity"},
    {"-cl-unsafe-math-optimizations", LOOSER_MATHS, .implied_by = "-cl-fast-relaxed-math",
     .help = "Allow rewrites that change results"},
    {"-cl-no-signed-zeros", LOOSER_MATHS,
     .implied_by = "-cl-fast-relaxed-math -cl-unsafe-math-optimizations",
     .help = "Ignore the sign of zero"},
    {"-cl-mad-enable", LOOSER_MATHS,
     .implied_by = "-cl-fast-relaxed-math -cl-unsafe-math-optimizations",
     .help = "Allow a less exact a * b + c"},
    {"-cl-denorms-are-zero", LOOSER_MATHS, .use = CLP_IS_RECORDED,
     .if_lost = "the whole program keeps denormals",
     .help = "Let the driver flush denormals"},
    {"-cl-uniform-work-group-size", PERMISSION, .link = CLP_LINK_IF_ALL_WITH_KERNELS,
     .implied_below = 200, .if_lost = "the driver may allow work-groups that are not whole",
     .must_be_given = true, .help = "Assume whole work-groups"},
    {"-x spir", .role = CLP_NAMES_FORM, .use = CLP_IS_REFUSED},
    {"-spir-std=", "VERSION", .role = CLP_NAMES_FORM, .use = CLP_IS_REFUSED},

    {"-cl-nv-", "OPTION", VENDORS("nvidia"), .help = "For NVIDIA's driver; no other gets it"},
    {"-cl-intel-", "OPTION", VENDORS("intel"), .help = "For Intel's drivers; no other gets it"},
    {"-O0", OUR_LEVEL}, {"-O1", OUR_LEVEL}, {"-O2", OUR_LEVEL}, {"-O3", OUR_LEVEL},
    {"-Os", OUR_LEVEL}, {"-Oz", OUR_LEVEL},
    {"-O", VENDORS("amd")}, {"-O4", VENDORS("amd")}, {"-O5", VENDORS("amd")},
    {"-Og", VENDORS("amd")}, {"-Ofast", VENDORS("amd")},

    /* The starts of options that make drivers' compilers read more files, such as -include. */
    {"-i", DRIVERS_FILES},
    {"-s", DRIVERS_FILES},
    {"--include", DRIVERS_FILES},
    {"-X", DRIVERS_FILES},
    {"-F", DRIVERS_FILES},
    {"@", DRIVERS_FILES},
};
/* clang-format on */

const size_t CLP_BUILD_OPTION_COUNT = CLP_COUNT(CLP_BUILD_OPTIONS);

const clp_build_option *clp_option_find(const char *option)
{
    static const clp_build_option unknown = {"", .use = CLP_IS_REFUSED};
    for (size_t i = 0; i < CLP_BUILD_OPTION_COUNT; i++) {
        const clp_build_option *row = &CLP_BUILD_OPTIONS[i];
        if (row->value && clp_starts_with(option, row->name))
            return row;
        if (!row->value && clp_equal(option, row->name))
            return row;
    }
    return &unknown;
}
