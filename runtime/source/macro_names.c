/* The first half of this file sorts single names, by their spelling. The second half scans a
 * program for the names to ask about: those in its conditions, those in the bodies of macros that
 * are tested in turn, and reserved names wherever they stand. */
#include "source/macro_names.h"

#include "source/build_options.h"
#include "source/headers.h"

#include <string.h>

/* Reserved names that mean the same under every driver: keywords, the macros of the language, and
 * those by which a shared header tells that it is not being compiled as OpenCL C. */
static const char LANGUAGE_NAMES[] =
    "__kernel __global __local __constant __private __generic __read_only __write_only "
    "__read_write __attribute __attribute__ __inline __inline__ __restrict __restrict__ __const "
    "__volatile __volatile__ __asm __asm__ __typeof __typeof__ __alignof__ __extension__ __func__ "
    "__FUNCTION__ __VA_ARGS__ __FILE__ __LINE__ __COUNTER__ __DATE__ __TIME__ __has_include "
    "_Pragma _Static_assert _Bool _Generic _Atomic __OPENCL_C_VERSION__ __OPENCL_CPP_VERSION__ "
    "__cplusplus __CUDACC__ __CUDACC_RTC__ __CUDA_ARCH__ __HIPCC__ __HIP_DEVICE_COMPILE__ "
    "__METAL_VERSION__ __METAL_MACOS__ __METAL_IOS__ __FAST_RELAXED_MATH__ cl_mem_fence_flags";

/* How the names start that OpenCL and drivers define outside those that C reserves. Any other name
 * with "CL_" in front is the host's or the program's own. */
static const char *const DRIVERS_PREFIXES[] = {
    "CL_VERSION_",  "CL_DEVICE_", "CL_COMPLETE", "CL_QUEUED", "CL_RUNNING",
    "CL_SUBMITTED", "FP_FAST_",   "POCL_",       "LLVM_",     "CLANG_"};

bool clp_next_identifier(clp_span *text, clp_span *name)
{
    const char *at = text->data, *end = at + text->size;
    while (at < end) {
        const char *start = at;
        while (at < end && clp_is_identifier_char(*at))
            at++;
        bool is_number = *start >= '0' && *start <= '9';
        if (at == start) {
            at++;
        } else if (!is_number) {
            *name = (clp_span){start, (size_t)(at - start)};
            *text = (clp_span){at, (size_t)(end - at)};
            return true;
        }
    }
    return false;
}

static bool is_among(const char *words, clp_span name)
{
    clp_span rest = clp_span_of(words), word;
    while (clp_next_identifier(&rest, &word))
        if (clp_span_equal(word, name))
            return true;
    return false;
}

static bool is_same_everywhere(clp_span name)
{
    return clp_span_starts(name, "__builtin_") || is_among(LANGUAGE_NAMES, name);
}

/* The part after the last underscore, not counting underscores at the end: H for __MATHS_H__. */
static clp_span last_word(clp_span name)
{
    size_t end = name.size;
    while (end && name.data[end - 1] == '_')
        end--;
    size_t start = end;
    while (start && name.data[start - 1] != '_')
        start--;
    return (clp_span){name.data + start, end - start};
}

/* Whether it is a name such as __MATHS_H__. An include guard is the program's own macro, though it
 * looks reserved and may be tested far from its header. */
static bool is_named_like_guard(clp_span name)
{
    return *name.data == '_' && is_among("H HPP CL CLH INCLUDED", last_word(name));
}

bool clp_is_query_operator(clp_span name)
{
    return is_among("__has_builtin __has_attribute __has_extension __has_feature", name);
}

bool clp_is_optional_constant(clp_span name)
{
    return clp_span_starts(name, "CLK_") ||
           (clp_span_starts(name, "M_") && clp_span_is(last_word(name), "H")) ||
           is_among("HALF_DIG HALF_MANT_DIG HALF_MAX_10_EXP HALF_MAX_EXP HALF_MIN_10_EXP "
                    "HALF_MIN_EXP HALF_RADIX HALF_MAX HALF_MIN HALF_EPSILON",
                    name);
}

bool clp_is_extension_name(clp_span name)
{
    return clp_span_starts(name, "cl_") || clp_span_starts(name, "cles_") ||
           clp_span_starts(name, "__opencl_c_");
}

/* Whether C or OpenCL keeps the name from programs, or some driver is known to define it. */
static bool is_reserved(clp_span name)
{
    if (name.size > 1 && name.data[0] == '_')
        return name.data[1] == '_' || (name.data[1] >= 'A' && name.data[1] <= 'Z');
    return clp_span_starts_any(name, DRIVERS_PREFIXES, CLP_COUNT(DRIVERS_PREFIXES)) ||
           clp_is_extension_name(name) || is_among("linux unix", name);
}

bool clp_is_drivers_name(clp_span name)
{
    return is_reserved(name) && !is_same_everywhere(name) && !is_named_like_guard(name);
}

typedef struct {
    clp_index tested;   /* names in a condition, or in the body of a macro that is tested */
    clp_index reserved; /* reserved names and queries, wherever they stand */
    clp_index guards;   /* include guards, which are never asked about */
    bool pastes;        /* the body of a tested macro has ## */
} scan;

/* Adds the identifiers in `text` that `is_wanted` picks, or all if that is NULL. */
static void add_names(clp_span text, bool (*is_wanted)(clp_span name), clp_index *names)
{
    for (clp_span name; clp_next_identifier(&text, &name);)
        if (!is_wanted || is_wanted(name))
            clp_index_add_span(names, name);
}

/* Adds a name that was put together in a buffer, and frees the buffer. */
static void add_built(clp_buf *name, clp_index *names)
{
    names->keys.failed |= name->failed;
    if (!name->failed)
        clp_index_add(names, name->data);
    clp_buf_free(name);
}

/* Adds each query such as __has_builtin(NAME), spelled with no spaces. */
static void add_queries(clp_span text, clp_index *names)
{
    clp_span previous = {"", 0}, name;
    for (; clp_next_identifier(&text, &name); previous = name) {
        if (!clp_is_query_operator(previous))
            continue;
        const char *gap = previous.data + previous.size;
        gap += strspn(gap, " \t");
        if (*gap != '(')
            continue;
        clp_buf query = {0};
        clp_buf_printf(&query, "%.*s(%.*s)", (int)previous.size, previous.data, (int)name.size,
                       name.data);
        add_built(&query, names);
    }
}

/* Whether the directive tests an include guard. Headers may have been joined into one text, so a
 * guard need not span its file if it is named like one. */
static bool starts_guard(const clp_directives *all, size_t index)
{
    const clp_directive *test = &all->items[index];
    clp_span name = clp_span_of(test->rest);
    if (!clp_equal(test->name, "ifndef") || !name.size || clp_is_extension_name(name))
        return false;
    return is_named_like_guard(name) || (index == 0 && clp_include_guard(all));
}

static void scan_file(const clp_header *file, scan *state)
{
    const clp_directives *all = &file->directives;
    const char *text = clp_buf_str(&file->text);
    size_t code = 0; /* where the code after the last directive starts */
    for (size_t i = 0; i < all->count; i++) {
        const clp_directive *d = &all->items[i];
        add_names((clp_span){text + code, d->start - code}, is_reserved, &state->reserved);
        code = d->end;
        add_queries(clp_span_of(d->rest), &state->reserved);
        if (starts_guard(all, i))
            clp_index_add(&state->guards, d->rest);
        else if (clp_starts_with(d->name, "if") || clp_starts_with(d->name, "elif"))
            add_names(clp_span_of(d->rest), NULL, &state->tested);
        else if (clp_equal(d->name, "define"))
            add_names(clp_span_of(d->rest), is_reserved, &state->reserved);
    }
    add_names((clp_span){text + code, file->text.size - code}, is_reserved, &state->reserved);
}

/* If the macro is tested, so are the names in its body. `definition` follows a #define or a -D. */
static void follow_definition(const char *definition, scan *state)
{
    clp_span body = clp_span_of(definition), name;
    if (!clp_next_identifier(&body, &name) ||
        clp_index_find_span(&state->tested, name) == CLP_NOT_FOUND)
        return;
    add_names(body, NULL, &state->tested);
    state->pastes |= strstr(definition, "##") != NULL;
}

/* Guesses what ## makes of the tested names: cl_khr_##x, or __##x##__. */
static void add_pasted(scan *state)
{
    const clp_list *words = &state->tested.keys;
    for (size_t i = 0; i < words->count; i++) {
        const char *start = words->items[i];
        bool is_prefix =
            clp_is_extension_name(clp_span_of(start)) && start[strlen(start) - 1] == '_';
        if (!is_prefix && !clp_equal(start, "__"))
            continue;
        for (size_t k = 0; k < words->count; k++) {
            clp_buf name = {0};
            clp_buf_printf(&name, "%s%s%s", start, words->items[k],
                           clp_equal(start, "__") ? "__" : "");
            add_built(&name, &state->reserved);
        }
    }
}

static void follow_definitions(const clp_headers *files, scan *state)
{
    for (size_t i = 0; i < files->options->count; i++)
        if (clp_starts_with(files->options->items[i], "-D"))
            follow_definition(files->options->items[i] + 2, state);
    for (size_t i = 0; i < files->count; i++) {
        const clp_directives *all = &files->items[i]->directives;
        for (size_t k = 0; k < all->count; k++)
            if (clp_equal(all->items[k].name, "define"))
                follow_definition(all->items[k].rest, state);
    }
}

/* Whether it is an operator of the preprocessor, other than the queries that are asked about. The
 * small program of compile/ask.c could not name such an operator without an argument. */
static bool is_other_operator(const char *name)
{
    clp_span first = {name, strcspn(name, "(")};
    return !clp_is_query_operator(first) &&
           (clp_equal(name, "defined") || clp_starts_with(name, "__has_") ||
            clp_starts_with(name, "__is_") || clp_equal(name, "__building_module"));
}

static void add_askable(const clp_index *found, const clp_headers *files, const scan *state,
                        clp_index *names)
{
    names->keys.failed |= found->keys.failed;
    for (size_t i = 0; i < found->keys.count; i++) {
        const char *name = found->keys.items[i];
        if (!is_other_operator(name) && !is_same_everywhere(clp_span_of(name)) &&
            clp_index_find(&state->guards, name) == CLP_NOT_FOUND &&
            !clp_options_set_macro(files->options, clp_span_of(name)))
            clp_index_add(names, name);
    }
}

static void scan_files(const clp_headers *files, clp_index *names)
{
    scan state = {0};
    for (size_t i = 0; i < files->count; i++)
        scan_file(files->items[i], &state);
    for (size_t i = 0; i < files->options->count; i++)
        if (clp_starts_with(files->options->items[i], "-D"))
            add_names(clp_span_of(files->options->items[i] + 2), is_reserved, &state.reserved);
    size_t known = 0;
    while (known < state.tested.keys.count) { /* until no definition adds a tested name */
        known = state.tested.keys.count;
        follow_definitions(files, &state);
    }
    if (state.pastes)
        add_pasted(&state);
    add_askable(&state.tested, files, &state, names);
    add_askable(&state.reserved, files, &state, names);
    clp_index_free(&state.tested);
    clp_index_free(&state.reserved);
    clp_index_free(&state.guards);
}

/* The files that were found count even where the search gave up. */
void clp_find_tested_names(const char *path, clp_span source, const clp_list *options,
                           clp_index *names)
{
    clp_headers files = {.options = options};
    clp_buf ignored = {0};
    clp_headers_find(&files, path, source, &ignored);
    scan_files(&files, names);
    clp_headers_free(&files);
    clp_buf_free(&ignored);
}
