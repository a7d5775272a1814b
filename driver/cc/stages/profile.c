#include "cc/stages/profile.h"

#include "source/directives.h"

#include <inttypes.h>
#include <string.h>

static const char PORTABLE[] =
    "images cl_khr_fp64 cl_khr_byte_addressable_store cl_khr_3d_image_writes "
    "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
    "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics "
    "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics __opencl_c_int64";

/* Part of OpenCL C 2.0 on any device. Newer Clangs hide the builtins unless these are turned on. */
static const char *const OPENCL_2_FEATURES[] = {
    "generic_address_space",
    "program_scope_global_variables",
    "atomic_order_acq_rel",
    "atomic_order_seq_cst",
    "atomic_scope_device",
    "atomic_scope_all_devices",
    "work_group_collective_functions",
    "read_write_images",
    "pipes",
    "device_enqueue",
};

/* Clang refuses OpenCL C 3.0 with only one of a pair. */
static const char *const PAIRS[][2] = {
    {"cl_khr_fp64", "__opencl_c_fp64"},
    {"cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"},
    {"images", "__opencl_c_images"},
};

static void set_word(clp_list *words, const char *name, bool is_on)
{
    for (size_t i = words->count; i-- > 0;)
        if (clp_equal(words->items[i], name) ||
            (clp_equal(name, "all") && !is_on && !strchr(words->items[i], '=')))
            clp_list_remove(words, i);
    if (is_on)
        clp_list_add(words, name);
}

static void set_with_partner(clp_list *words, const char *name, bool is_on)
{
    set_word(words, name, is_on);
    for (size_t i = 0; i < CLP_COUNT(PAIRS); i++)
        for (size_t side = 0; side < 2; side++)
            if (clp_equal(name, PAIRS[i][side]))
                set_word(words, PAIRS[i][!side], is_on);
}

unsigned profile_version(const char *standard)
{
    if (strchr(standard, '+'))
        return strstr(standard, "2021") ? 300 : 200;
    return (unsigned)(standard[2] - '0') * 100 + (unsigned)(standard[4] - '0') * 10;
}

const char *profile_language(const compile_options *o)
{
    static const char *const words[] = {"language=CL2.0", "language=CL3.0", "language=CL3.1"};
    for (size_t i = 0; o->code.target.profile_words && i < CLP_COUNT(words); i++)
        if (clp_has_word(o->code.target.profile_words, words[i]))
            return clp_after(words[i], "language=");
    return "CL1.2";
}

/* "before-2.0=WORD" is WORD for an older language. For any other it stays, and means nothing. */
static const char *word_for_version(const char *word, unsigned version)
{
    const char *limit = clp_after(word, "before-"), *equals = strchr(word, '=');
    if (!limit || !equals)
        return word;
    unsigned first_without = clp_number_after(limit, "") * 100 + clp_number_after(limit, ".") * 10;
    return version < first_without ? equals + 1 : word;
}

clp_list profile_words(const compile_options *o, const char *standard, const char *of_target)
{
    /* C++ cannot do without `this`, which is a generic pointer. */
    const char *implied =
        strchr(standard, '+')
            ? "__opencl_c_generic_address_space __opencl_c_program_scope_global_variables"
        : profile_version(standard) == 200 ? "cl_khr_depth_images"
                                           : "";
    clp_list given = {0}, words = {0};
    clp_list_split(&given, o->code.target.profile_words ? o->code.target.profile_words : PORTABLE,
                   " ");
    clp_list_split(&given, o->code.target.profile_words ? "" : implied, " ");
    clp_list_split(&given, o->code.target.profile_words || !of_target ? "" : of_target, " ");
    clp_list_extend(&given, &o->code.target.extensions);
    for (size_t i = 0; i < given.count; i++) {
        const char *word = word_for_version(given.items[i], profile_version(standard));
        set_with_partner(&words, word + (*word == '+' || *word == '-'), *word != '-');
    }
    if (!clp_list_has(&words, "images")) {
        set_with_partner(&words, "cl_khr_3d_image_writes", false);
        set_word(&words, "__opencl_c_read_write_images", false);
    }
    clp_list_free(&given);
    return words;
}

static bool is_feature(const char *name)
{
    return clp_starts_with(name, "__opencl_c_");
}

/* Before OpenCL C 3.0, the language settles every feature but those of extensions. */
static bool is_optional_feature(const char *name, unsigned version)
{
    bool is_of_extension = strstr(name, "_c_ext_") || strstr(name, "_integer_dot_");
    return is_feature(name) && (is_of_extension || version >= 300);
}

/* Clang's header defines more extension macros for SPIR, whatever -cl-ext says. Before OpenCL C
 * 3.0 it also defines the features that the language version implies, and those stay. */
static exit_status undefine_extras(source_files *files, const clp_list *words, unsigned version,
                                   clp_buf *prelude)
{
    clp_buf path = {0};
    clp_span text;
    clp_directives header = {0};
    clp_buf_printf(&path, "%s/opencl-c-base.h", files_header_folder());
    exit_status status = STATUS_DONE;
    if (!files_read_text(files, path.data, false, &text))
        status = fail(STATUS_BAD_INPUT, "%s is missing; install clpipe again", path.data);
    else if (version >= 200 && !clp_list_has(words, "all"))
        clp_find_directives(text, &header);
    for (size_t i = 0; i < header.count; i++) {
        const char *rest = header.items[i].rest;
        clp_buf_truncate(&path, 0);
        clp_buf_add(&path, rest, strcspn(rest, " ("));
        bool is_optional = clp_starts_with(rest, "cl_") || is_optional_feature(rest, version);
        if (clp_equal(header.items[i].name, "define") && is_optional &&
            !strstr(rest, "named_address_space") && !clp_list_has(words, path.data))
            clp_buf_printf(prelude, "#undef %s\n", path.data);
    }
    clp_directives_free(&header);
    clp_buf_free(&path);
    return status;
}

static void define(clp_buf *prelude, const char *name, uint64_t value)
{
    clp_buf_printf(prelude, "#ifndef %s\n#define %s %" PRIu64 "\n#endif\n", name, name, value);
}

static bool is_identifier(const char *word)
{
    while (clp_is_identifier_char(*word))
        word++;
    return !*word;
}

/* NAME, NAME=NUMBER, or -NAME to undefine it. Anything else is passed over. */
static void set_macro(const char *word, clp_buf *prelude)
{
    clp_buf name = {0};
    uint64_t value = 1;
    const char *start = word + (*word == '-'), *rest = start + strcspn(start, "=");
    clp_buf_add(&name, start, (size_t)(rest - start));
    bool is_valid =
        name.size && is_identifier(name.data) && (!*rest || clp_parse_count(rest + 1, &value));
    if (is_valid && *word == '-')
        clp_buf_printf(prelude, "#undef %s\n", name.data);
    else if (is_valid)
        define(prelude, name.data, value);
    clp_buf_free(&name);
}

/* Clang is given OpenCL C 3.0 for 3.1, which has the same syntax. */
static void define_versions(const clp_list *words, unsigned version, clp_buf *prelude)
{
    const char *given = clp_list_value(words, "opencl=");
    unsigned device = given ? clp_number_after(given, "") : version;
    define(prelude, "__OPENCL_VERSION__", device);
    if (device >= 310 || version >= 310)
        define(prelude, "CL_VERSION_3_1", 310);
    if (version >= 310)
        clp_buf_printf(prelude, "#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ %u\n",
                       version);
    if (version >= 300)
        define(prelude, "CLK_UNORM_INT_101010_2", 0x10E0);
}

exit_status profile_apply(const clp_list *words, const char *standard, source_files *files,
                          clp_list *args, clp_buf *prelude)
{
    unsigned version = profile_version(standard);
    clp_buf_puts(prelude, "#pragma clang system_header\n#undef __IMAGE_SUPPORT__\n");
    exit_status status = undefine_extras(files, words, version, prelude);
    define_versions(words, version, prelude);
    clp_list_add(args, "-cl-ext=-all");
    for (size_t i = 0; version == 200 && i < CLP_COUNT(OPENCL_2_FEATURES); i++) {
        clp_list_addf(args, "-cl-ext=+__opencl_c_%s", OPENCL_2_FEATURES[i]);
        define(prelude, args->items[args->count - 1] + strlen("-cl-ext=+"), 1);
    }
    for (size_t i = 0; !status && i < words->count; i++) {
        const char *word = words->items[i], *macro = clp_after(word, "macro=");
        if (macro) {
            set_macro(macro, prelude);
        } else if (clp_equal(word, "images")) {
            define(prelude, "__IMAGE_SUPPORT__", 1);
        } else if (is_identifier(word) &&
                   (clp_starts_with(word, "cl") || is_feature(word) || clp_equal(word, "all"))) {
            clp_list_addf(args, "-cl-ext=+%s", word);
            if (clp_starts_with(word, "cl") || is_optional_feature(word, version))
                define(prelude, word, 1);
        } else if (!strchr(word, '=')) {
            status = fail(STATUS_BAD_USAGE,
                          "-cl-ext: '%s' is not the name of an extension or a feature", word);
        }
    }
    /* Clang's header, which comes before the prelude, needs this one, and defines it only for SPIR.
     */
    if (version >= 300 && clp_list_has(words, "__opencl_c_atomic_scope_all_devices"))
        clp_list_add(args, "-D__opencl_c_atomic_scope_all_devices=1");
    if (clp_list_has(words, "cl_intel_subgroups"))
        clp_buf_puts(prelude, "#include <intel_subgroups.cl>\n");
    if (clp_list_has(words, "cl_amd_media_ops") || clp_list_has(words, "cl_amd_media_ops2"))
        clp_buf_puts(prelude, "#include <amd_media_ops.cl>\n");
    return status;
}
