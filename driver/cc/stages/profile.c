#include "cc/stages/profile.h"

#include "source/directives.h"
#include "source/macro_names.h"
#include "source/predefines.h"

#include <inttypes.h>
#include <string.h>

/* The profile where no device is named. */
static const char PORTABLE[] = "images cl_khr_fp64 cl_khr_3d_image_writes " CLP_CORE_EXTENSIONS
                               " " CLP_INT64_ATOMICS " __opencl_c_int64";

/* Clang refuses OpenCL C 3.0 with only one of a pair. */
static const char *const PAIRS[][2] = {
    {"cl_khr_fp64", "__opencl_c_fp64"},
    {"cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"},
    {"images", "__opencl_c_images"},
};

/* Adds the word or removes it. Turning "all" off removes every extension and feature, and leaves
 * the words that have a value. */
static void set_word(clp_list *words, const char *name, bool is_on)
{
    bool removes_all = clp_equal(name, "all") && !is_on;
    for (size_t i = words->count; i > 0; i--) {
        const char *word = words->items[i - 1];
        if (clp_equal(word, name) || (removes_all && !strchr(word, '=')))
            clp_list_remove(words, i - 1);
    }
    if (is_on)
        clp_list_add(words, name);
}

static void set_with_partner(clp_list *words, const char *name, bool is_on)
{
    set_word(words, name, is_on);
    for (size_t i = 0; i < CLP_COUNT(PAIRS); i++)
        if (clp_equal(name, PAIRS[i][0]))
            set_word(words, PAIRS[i][1], is_on);
        else if (clp_equal(name, PAIRS[i][1]))
            set_word(words, PAIRS[i][0], is_on);
}

bool profile_is_cpp(const char *standard)
{
    return strchr(standard, '+') != NULL;
}

unsigned profile_version(const char *standard)
{
    if (profile_is_cpp(standard))
        return strstr(standard, "2021") ? 300 : 200;
    const char *number = standard + strlen("CL");
    unsigned major = (unsigned)(number[0] - '0'), minor = (unsigned)(number[2] - '0');
    return major * 100 + minor * 10;
}

const char *profile_language(const code_options *o)
{
    static const char *const WORDS[] = {"language=CL2.0", "language=CL3.0", "language=CL3.1"};
    const char *of_device = o->target.profile_words;
    for (size_t i = 0; of_device && i < CLP_COUNT(WORDS); i++)
        if (clp_has_word(of_device, WORDS[i]))
            return clp_after(WORDS[i], "language=");
    return "CL1.2";
}

/* Turns "before-2.0=WORD" into WORD if `version` is older. Otherwise the word stays as it is, and
 * means nothing. */
static const char *word_for_version(const char *word, unsigned version)
{
    const char *limit = clp_after(word, "before-"), *equals = strchr(word, '=');
    if (!limit || !equals)
        return word;
    unsigned first_without = clp_number_after(limit, "") * 100 + clp_number_after(limit, ".") * 10;
    return version < first_without ? equals + 1 : word;
}

/* What any device has that takes this language. A GPU's own profile says whether it has more. */
static const char *implied_by(const char *standard, bool is_portable)
{
    /* C++ cannot do without `this`, which is a generic pointer. */
    if (profile_is_cpp(standard))
        return "__opencl_c_generic_address_space __opencl_c_program_scope_global_variables";
    if (is_portable && profile_version(standard) == 200)
        return "cl_khr_depth_images";
    return "";
}

/* Takes a word as -cl-ext has them: NAME or +NAME turns it on, and -NAME off. */
static void apply_signed_word(clp_list *words, const char *word)
{
    if (*word == '-')
        set_with_partner(words, word + 1, false);
    else if (*word == '+')
        set_with_partner(words, word + 1, true);
    else
        set_with_partner(words, word, true);
}

/* A GPU's profile has some extensions as bare macros, which -cl-ext=-NAME must take away too. */
static void remove_bare_macros(clp_list *words, const char *name)
{
    for (size_t i = words->count; i > 0; i--) {
        const char *macro = clp_after(words->items[i - 1], "macro=");
        if (!macro || !clp_is_extension_name(clp_span_of(macro)))
            continue;
        if (clp_equal(macro, name) || clp_equal(name, "all"))
            clp_list_remove(words, i - 1);
    }
}

void profile_add_opencl_2_features(clp_list *words)
{
    clp_list_split(words, CLP_OPENCL_2_FEATURES, " ");
}

clp_list profile_words(const code_options *o, const char *standard, const clp_list *of_gpu,
                       const clp_list *of_inputs)
{
    clp_list given = {0}, words = {0};
    if (o->target.profile_words) {
        clp_list_split(&given, o->target.profile_words, " ");
    } else {
        if (of_gpu)
            clp_list_extend(&given, of_gpu);
        else
            clp_list_split(&given, PORTABLE, " ");
        clp_list_split(&given, implied_by(standard, !of_gpu), " ");
        clp_list_extend(&given, of_inputs);
    }
    clp_list_extend(&given, &o->target.extensions);
    for (size_t i = 0; i < given.count; i++) {
        const char *word = word_for_version(given.items[i], profile_version(standard));
        apply_signed_word(&words, word);
        if (*word == '-')
            remove_bare_macros(&words, word + 1);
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

/* `definition` is what follows a #define in Clang's header. */
static void undefine_if_lacking(const char *definition, const clp_list *words, unsigned version,
                                clp_buf *prelude)
{
    bool is_optional =
        clp_starts_with(definition, "cl_") || is_optional_feature(definition, version);
    if (!is_optional || strstr(definition, "named_address_space"))
        return;
    clp_buf name = {0};
    clp_buf_add(&name, definition, strcspn(definition, " ("));
    if (!clp_list_has(words, name.data))
        clp_buf_printf(prelude, "#undef %s\n", name.data);
    clp_buf_free(&name);
}

/* From OpenCL C 2.0 on, Clang's header defines more extension macros for SPIR, whatever -cl-ext
 * says. This undefines those that the profile lacks. Before OpenCL C 3.0 the header also defines
 * the features that the language's version implies, and those stay. */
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
    for (size_t i = 0; i < header.count; i++)
        if (clp_equal(header.items[i].name, "define"))
            undefine_if_lacking(header.items[i].rest, words, version, prelude);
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

/* Takes what follows "macro=": NAME, NAME=NUMBER, or -NAME. Anything else is passed over. */
static void set_macro(const char *text, clp_buf *prelude)
{
    bool undefines = *text == '-';
    if (undefines)
        text++;
    clp_buf name = {0};
    clp_buf_add(&name, text, strcspn(text, "="));
    const char *equals = strchr(text, '=');
    uint64_t value = 1;
    bool is_valid = name.size && is_identifier(name.data);
    if (is_valid && equals)
        is_valid = clp_parse_count(equals + 1, &value);
    if (is_valid && undefines)
        clp_buf_printf(prelude, "#undef %s\n", name.data);
    else if (is_valid)
        define(prelude, name.data, value);
    clp_buf_free(&name);
}

/* Defines the macros of the device's version and of the language's. Clang is told that OpenCL C 3.1
 * is 3.0, which has the same syntax, so the macros of 3.1 are set here. */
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

static exit_status apply_word(const char *word, unsigned version, clp_list *args, clp_buf *prelude)
{
    const char *macro = clp_after(word, "macro=");
    bool is_extension = clp_starts_with(word, "cl");
    if (macro) {
        set_macro(macro, prelude);
    } else if (clp_equal(word, "images")) {
        define(prelude, "__IMAGE_SUPPORT__", 1);
    } else if (is_identifier(word) &&
               (is_extension || is_feature(word) || clp_equal(word, "all"))) {
        clp_list_addf(args, "-cl-ext=+%s", word);
        if (is_extension || is_optional_feature(word, version))
            define(prelude, word, 1);
    } else if (!strchr(word, '=')) { /* the other words with a value are not for Clang */
        return fail(STATUS_BAD_USAGE, "-cl-ext: '%s' is not the name of an extension or a feature",
                    word);
    }
    return STATUS_DONE;
}

/* These are part of OpenCL C 2.0 on any device, but newer Clangs hide their builtins unless they
 * are turned on. */
static void turn_on_opencl_2_features(clp_list *args, clp_buf *prelude)
{
    clp_list features = {0};
    profile_add_opencl_2_features(&features);
    for (size_t i = 0; i < features.count; i++) {
        clp_list_addf(args, "-cl-ext=+%s", features.items[i]);
        define(prelude, features.items[i], 1);
    }
    clp_list_free(&features);
}

/* Includes clpipe's own headers for the vendors' extensions that the profile has. */
static void include_vendor_headers(const clp_list *words, clp_buf *prelude)
{
    if (clp_list_has(words, "cl_intel_subgroups"))
        clp_buf_puts(prelude, "#include <intel_subgroups.cl>\n");
    if (clp_list_has(words, "cl_amd_media_ops") || clp_list_has(words, "cl_amd_media_ops2"))
        clp_buf_puts(prelude, "#include <amd_media_ops.cl>\n");
}

exit_status profile_apply(const clp_list *words, const char *standard, source_files *files,
                          clp_list *args, clp_buf *prelude)
{
    unsigned version = profile_version(standard);
    clp_buf_puts(prelude, "#pragma clang system_header\n#undef __IMAGE_SUPPORT__\n");
    exit_status status = undefine_extras(files, words, version, prelude);
    define_versions(words, version, prelude);
    clp_list_add(args, "-cl-ext=-all");
    if (version == 200)
        turn_on_opencl_2_features(args, prelude);
    for (size_t i = 0; !status && i < words->count; i++)
        status = apply_word(words->items[i], version, args, prelude);
    /* Clang's header needs this macro, and defines it only for SPIR. The header is read before the
     * prelude, so the macro must be an argument. */
    if (version >= 300 && clp_list_has(words, "__opencl_c_atomic_scope_all_devices"))
        clp_list_add(args, "-D__opencl_c_atomic_scope_all_devices=1");
    include_vendor_headers(words, prelude);
    return status;
}
