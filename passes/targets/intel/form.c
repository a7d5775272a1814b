/* Decides which of Intel's GPUs get an image, and with which options. ocloc runs once for each GPU,
 * which it knows by an IP version such as 12.55.8. Where it fails for only some of the GPUs, the
 * others keep their images and the user gets a warning. */
#include "device/device.h"
#include "forms/sniff.h"
#include "source/build_options.h"
#include "targets/intel/intel.h"
#include "vendors/intel/gpus.h"

enum { INTEL = CLP_FORM_BIT(CLP_INTEL) };

void intel_form_survey(const target_options *options, target_offer *offer)
{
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

static void add_version(const char *arch, clp_list *versions)
{
    const char *version = clp_intel_version_of(arch);
    if (version)
        clp_list_add_once(versions, version);
}

/* Lists the IP versions of the GPUs that --arch names, or else that of the profile's device. */
static void list_versions(const target_options *options, clp_list *versions)
{
    for (size_t i = 0; i < options->arches->count; i++)
        add_version(options->arches->items[i], versions);
    const char *device = clp_list_value(options->flags, CLP_DEVICE_ARCH_FLAG);
    if (!versions->count && device)
        add_version(device, versions);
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

target_status intel_form_check(target_code *code)
{
    clp_list versions = {0};
    ocloc tool = {0};
    target_status status = TARGET_DONE;
    list_versions(&code->options, &versions);
    if (!versions.count)
        status = target_fail(code, TARGET_BAD_USAGE,
                             "Intel GPU code is for one kind of GPU: name it with "
                             "--arch=intel-NAME or --device. 'clpipe targets' lists the names");
    else if (!ocloc_open(code->options.flags, &tool, &code->error))
        status = TARGET_BAD_INPUT;
    for (size_t i = 0; status == TARGET_DONE && i < versions.count; i++)
        status = check_version(code, &tool, versions.items[i]);
    ocloc_close(&tool);
    clp_list_free(&versions);
    return status;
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

/* A GPU for which ocloc fails gets no image, and a line in `failures`. */
static target_status add_image(target_code *code, const ocloc *tool, const char *version,
                               clp_span spirv, const clp_list *features, clp_list *failures)
{
    clp_buf options = {0}, binary = {0}, error = {0};
    clp_list needs = {0};
    spell_options(&code->options, &options);
    list_needs(spirv, features, version, &needs);
    clp_buf_puts(&error, "for ");
    clp_intel_name_of(version, &error);
    clp_buf_puts(&error, ", ");
    ocloc_outcome outcome =
        ocloc_build(tool, version, clp_buf_str(&options), spirv, &binary, &error);
    if (outcome == OCLOC_BUILT)
        target_add_image(code, CLP_INTEL, &binary, &needs);
    else if (outcome == OCLOC_FAILED)
        clp_list_add(failures, error.data);
    else
        clp_buf_puts(&code->error, error.data);
    clp_list_free(&needs);
    clp_buf_free(&options);
    clp_buf_free(&error);
    return outcome == OCLOC_NOT_RUN ? TARGET_BAD_INPUT : TARGET_DONE;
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

/* A failure for some of the GPUs is a warning. With --strict, or with no image at all, the form is
 * refused. */
static void report_failures(target_code *code, const clp_list *failures, bool has_image)
{
    clp_buf text = {0};
    clp_list_join(failures, "; ", &text);
    if (has_image && !clp_list_has(code->options.flags, "--strict"))
        clp_list_addf(&code->warnings, "has no code for some of Intel's GPUs: %s", text.data);
    else
        target_refuse(code, INTEL, "%s", text.data);
    clp_buf_free(&text);
}

target_status intel_form_write(target_code *code, clp_span spirv, const clp_list *features)
{
    CLP_ASSERT(code->forms & INTEL && spirv.size > 0);
    ocloc tool;
    clp_list versions = {0}, failures = {0};
    list_versions(&code->options, &versions);
    target_status status = TARGET_DONE;
    if (!ocloc_open(code->options.flags, &tool, &code->error))
        status = TARGET_BAD_INPUT;
    for (size_t i = 0; status == TARGET_DONE && i < versions.count; i++) {
        warn_of_addresses(code, versions.items[i]);
        status = add_image(code, &tool, versions.items[i], spirv, features, &failures);
    }
    if (status == TARGET_DONE && failures.count)
        report_failures(code, &failures, failures.count < versions.count);
    ocloc_close(&tool);
    clp_list_free(&versions);
    clp_list_free(&failures);
    return status;
}
