/* The row for Intel's GPUs in the table of targets. Each unit is for one GPU, and is compiled as
 * the portable target would, but with that GPU's profile. Its SPIR-V then goes to ocloc, which
 * knows the GPU by an IP version such as 12.55.8. */
#include "device/device.h"
#include "forms/sniff.h"
#include "ir/used_features.h"
#include "source/build_options.h"
#include "targets/intel/intel.h"
#include "targets/spir/steps.h"
#include "targets/spirv/form.h"
#include "vendors/intel/gpus.h"

enum { INTEL = CLP_FORM_BIT(CLP_INTEL) };

static void survey(const target_options *options, clp_form form, target_offer *offer)
{
    spir_survey(options, form, offer);
    if (offer->is_missing)
        return;
    ocloc tool;
    clp_list names = {0};
    clp_buf error = {0}, others = {0};
    offer->is_missing = !ocloc_open(options->flags, &tool, &error);
    CLP_FORMS[CLP_INTEL]->arches->list_names(&names);
    for (size_t i = 0; i < names.count; i++)
        if (ocloc_knows(&tool, clp_intel_version_of(names.items[i])))
            clp_list_add(&offer->arches, names.items[i]);
        else
            clp_buf_printf(&others, " %s", names.items[i]);
    if (offer->is_missing)
        clp_list_addf(&offer->notes, "%s.", error.data);
    else if (others.size)
        clp_list_addf(&offer->notes, "Install another version of ocloc for%s.", others.data);
    ocloc_close(&tool);
    clp_list_free(&names);
    clp_buf_free(&error);
    clp_buf_free(&others);
}

/* The IP version of the GPU that --arch names in that place, or NULL past the last. Without --arch,
 * the profile's device is the first. */
static const char *version_at(const target_options *options, size_t index)
{
    if (index < options->arches->count)
        return clp_intel_version_of(options->arches->items[index]);
    const char *device = clp_list_value(options->flags, CLP_DEVICE_ARCH_FLAG);
    return index == 0 && device ? clp_intel_version_of(device) : NULL;
}

/* Fails if ocloc does not know the GPU. Its help lists only names, so a version for which clpipe
 * has no name passes here, and is left for ocloc to judge. */
static target_status check_version(target_code *code, const ocloc *tool, const char *version)
{
    clp_buf name = {0};
    clp_intel_name_of(version, &name);
    target_status status = TARGET_DONE;
    if (clp_intel_find_version(version) && !ocloc_knows(tool, version))
        status = target_fail(code, TARGET_BAD_USAGE,
                             "%s does not know %s; install another version, and name it with "
                             "--ocloc. 'clpipe targets' lists what this one builds",
                             tool->program, name.data);
    clp_buf_free(&name);
    return status;
}

static target_status check(target_code *code)
{
    const target_options *options = &code->options;
    target_status status = spir_check(code);
    if (!code->forms)
        return status;
    if (!version_at(options, 0))
        return target_fail(code, TARGET_BAD_USAGE,
                           "Intel GPU code is for one kind of GPU: name it with "
                           "--arch=intel-NAME or --device. 'clpipe targets' lists the names");
    ocloc tool;
    if (!ocloc_open(options->flags, &tool, &code->error))
        status = TARGET_BAD_INPUT;
    for (size_t i = 0; status == TARGET_DONE && version_at(options, i); i++)
        status = check_version(code, &tool, version_at(options, i));
    ocloc_close(&tool);
    return status;
}

/* Whether ocloc is of 2022, and so knows no Meteor Lake. It cannot compile all that a current
 * driver offers, and its code is for the drivers of its own time. */
static bool has_old_ocloc(const target_options *options)
{
    ocloc tool;
    clp_buf ignored = {0}; /* `check` reports a missing ocloc, and -E needs none */
    bool is_old = ocloc_open(options->flags, &tool, &ignored) &&
                  !ocloc_knows(&tool, clp_intel_version_of("intel-mtl-h"));
    ocloc_close(&tool);
    clp_buf_free(&ignored);
    return is_old;
}

/* With -E there may be no GPU, and then Tiger Lake's stands in. */
static void add_profile(const target_options *options, unsigned language, clp_list *words)
{
    const char *version = version_at(options, 0);
    unsigned traits = clp_intel_traits_of(version ? version : clp_intel_version_of("intel-tgllp"));
    if (has_old_ocloc(options))
        traits &= ~(unsigned)CLP_INTEL_CURRENT;
    intel_add_profile(traits, language, words);
}

static bool is_for_ocloc(const clp_build_option *row)
{
    if (row->vendor)
        return clp_equal(row->vendor, "intel");
    return (row->passed_with & INTEL) || row->link == CLP_LINK_NEWEST;
}

/* Appends the build options that the loader would give the driver with the SPIR-V. */
static void spell_options(const target_options *options, clp_buf *text)
{
    clp_list all = {0}, passed = {0};
    clp_options_final(options->build, &all);
    for (size_t i = 0; i < CLP_BUILD_OPTION_COUNT; i++)
        if (clp_options_imply(&all, &CLP_BUILD_OPTIONS[i]))
            clp_list_add_once(&all, CLP_BUILD_OPTIONS[i].name);
    for (size_t i = 0; i < all.count; i++)
        if (is_for_ocloc(clp_option_find(all.items[i])))
            clp_list_add(&passed, all.items[i]);
    clp_options_format(&passed, text);
    clp_list_free(&all);
    clp_list_free(&passed);
}

/* The image needs its own GPU, and all that the SPIR-V needs except a driver that reads SPIR-V. */
static void list_needs(clp_span spirv, const clp_list *features, const char *version,
                       clp_list *needs)
{
    clp_buf ignored = {0}; /* the SPIR-V has been validated */
    clp_list_addf(needs, CLP_INTEL_NEED "%s", version);
    clp_sniff_needs(CLP_SPIRV, spirv, needs, &ignored);
    clp_list_extend(needs, features);
    for (size_t end = needs->count; end > 0; end--)
        if (clp_starts_with(needs->items[end - 1], CLP_FORMS[CLP_SPIRV]->need))
            clp_list_remove(needs, end - 1);
    clp_buf_free(&ignored);
}

/* The reason names the GPU, since a bundle may still have code for others. */
static void refuse_gpu(target_code *code, const char *version, const char *reason)
{
    clp_buf name = {0};
    clp_intel_name_of(version, &name);
    target_refuse(code, INTEL, "for %s, %s", name.data, reason);
    clp_buf_free(&name);
}

/* Clang has held source to the profile, but IR may use anything. ocloc would then fail obscurely,
 * or write code that the loader never takes. */
static void refuse_lacking(target_code *code, const char *version, const clp_list *features)
{
    static const struct {
        const char *word, *reason;
    } optional[] = {
        {"cl_khr_fp64", "the program uses doubles, which that GPU lacks"},
        {"images", "the program uses images, which that GPU lacks"},
    };
    for (size_t i = 0; i < CLP_COUNT(optional); i++)
        if (clp_list_has(features, optional[i].word) &&
            !clp_list_has(code->options.profile, optional[i].word))
            refuse_gpu(code, version, optional[i].reason);
}

static target_status add_image(target_code *code, const char *version, clp_span spirv,
                               const clp_list *features)
{
    ocloc tool;
    clp_buf options = {0}, binary = {0}, error = {0};
    clp_list needs = {0};
    spell_options(&code->options, &options);
    list_needs(spirv, features, version, &needs);
    ocloc_outcome outcome = OCLOC_NOT_RUN;
    if (ocloc_open(code->options.flags, &tool, &error))
        outcome = ocloc_build(&tool, version, clp_buf_str(&options), spirv, &binary, &error);
    target_status status = TARGET_DONE;
    if (outcome == OCLOC_BUILT)
        target_add_image(code, CLP_INTEL, &binary, &needs);
    else if (outcome == OCLOC_FAILED)
        refuse_gpu(code, version, error.data);
    else
        status = target_fail(code, TARGET_BAD_INPUT, "%s", error.data);
    ocloc_close(&tool);
    clp_list_free(&needs);
    clp_buf_free(&options);
    clp_buf_free(&binary);
    clp_buf_free(&error);
    return status;
}

static void warn_of_addresses(target_code *code, const char *version)
{
    const clp_intel_gpu *gpu = clp_intel_find_version(version);
    if (!gpu || gpu->address_bits == 64 || code->options.address_bits == 32)
        return;
    clp_buf name = {0};
    clp_intel_name_of(version, &name);
    clp_list_addf(&code->warnings,
                  "has 64-bit code for %s, which is not loaded where that GPU has 32-bit "
                  "addresses, as on driver 22.43; -m32 builds for those",
                  clp_buf_str(&name));
    clp_buf_free(&name);
}

static target_status write_form(target_code *code)
{
    const char *version = version_at(&code->options, 0);
    CLP_ASSERT(version != NULL);
    clp_list features = {0};
    clp_buf spirv = {0};
    target_status status = TARGET_DONE;
    module_features(code->module, &features);
    refuse_lacking(code, version, &features);
    if (code->forms)
        status = spirv_form_write(code, INTEL, &features, &spirv);
    if (status == TARGET_DONE && code->forms) {
        warn_of_addresses(code, version);
        status = add_image(code, version, clp_buf_span(&spirv), &features);
    }
    clp_list_free(&features);
    clp_buf_free(&spirv);
    return status;
}

const target INTEL_TARGET = {
    .name = "intel",
    .forms = INTEL,
    .compiles_each_arch = true,
    .own_functions = "",
    .survey = survey,
    .check = check,
    .add_profile = add_profile,
    .add_clang_args = spir_add_clang_args,
    .refuse = spir_refuse,
    .legalise = spir_legalise,
    .write = write_form,
};
