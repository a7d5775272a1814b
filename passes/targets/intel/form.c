/* Which of Intel's GPUs get an image, with which options, and what becomes of one that fails. */
#include "device/device.h"
#include "forms/sniff.h"
#include "source/build_options.h"
#include "targets/intel/intel.h"
#include "vendors/intel/gpus.h"

enum { INTEL = CLP_FORM_BIT(CLP_INTEL) };

void intel_form_survey(const target_options *o, target_offer *offer)
{
    ocloc tool;
    clp_list names = {0};
    clp_buf error = {0}, others = {0};
    offer->is_missing = !ocloc_open(o->flags, &tool, &error);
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

/* The IP versions of the GPUs that --arch names, or else that of the profile's device. */
static void list_versions(const target_options *o, clp_list *versions)
{
    const char *device = clp_list_value(o->flags, CLP_DEVICE_ARCH_FLAG), *version;
    for (size_t i = 0; i < o->arches->count; i++)
        if ((version = clp_intel_version_of(o->arches->items[i])))
            clp_list_add_once(versions, version);
    if (!versions->count && device && (version = clp_intel_version_of(device)))
        clp_list_add(versions, version);
}

/* One that only has a number is left to ocloc, whose help lists names. */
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
    for (size_t i = 0; !status && i < versions.count; i++)
        status = check_version(code, &tool, versions.items[i]);
    ocloc_close(&tool);
    clp_list_free(&versions);
    return status;
}

/* What the loader would give the driver with the SPIR-V. */
static void spell_options(const target_options *o, clp_buf *text)
{
    clp_list all = {0}, passed = {0};
    clp_options_final(o->build, &all);
    for (size_t i = 0; i < CLP_BUILD_OPTION_COUNT; i++)
        if (clp_options_imply(&all, &CLP_BUILD_OPTIONS[i]))
            clp_list_add_once(&all, CLP_BUILD_OPTIONS[i].name);
    for (size_t i = 0; i < all.count; i++) {
        const clp_build_option *row = clp_option_find(all.items[i]);
        if (row->vendor ? clp_equal(row->vendor, "intel")
                        : row->passed_with & INTEL || row->link == CLP_LINK_NEWEST)
            clp_list_add(&passed, all.items[i]);
    }
    clp_options_format(&passed, text);
    clp_list_free(&all);
    clp_list_free(&passed);
}

/* The code needs all that its SPIR-V does, but for a driver that reads that. */
static void list_needs(clp_span spirv, const clp_list *features, const char *version,
                       clp_list *needs)
{
    clp_buf ignored = {0}; /* it has been validated */
    clp_list_addf(needs, CLP_INTEL_NEED "%s", version);
    clp_sniff_needs(CLP_SPIRV, spirv, needs, &ignored);
    clp_list_extend(needs, features);
    for (size_t i = needs->count; i-- > 0;)
        if (clp_starts_with(needs->items[i], CLP_FORMS[CLP_SPIRV]->need))
            clp_list_remove(needs, i);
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

static void report(target_code *code, const clp_list *failures, bool has_image)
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
    ocloc tool;
    clp_list versions = {0}, failures = {0};
    list_versions(&code->options, &versions);
    target_status status =
        ocloc_open(code->options.flags, &tool, &code->error) ? TARGET_DONE : TARGET_BAD_INPUT;
    for (size_t i = 0; !status && i < versions.count; i++) {
        warn_of_addresses(code, versions.items[i]);
        status = add_image(code, &tool, versions.items[i], spirv, features, &failures);
    }
    if (!status && failures.count)
        report(code, &failures, failures.count < versions.count);
    ocloc_close(&tool);
    clp_list_free(&versions);
    clp_list_free(&failures);
    return status;
}
