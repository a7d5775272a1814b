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
    "__METAL_VERSION__ cl_mem_fence_flags";

/* How the names start that OpenCL and drivers define outside those that C reserves. */
static const char *const DRIVERS_PREFIXES[] = {"CL_",    "FP_FAST_", "POCL_", "LLVM_",
                                               "CLANG_", "linux",    "unix"};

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
        if (word.size == name.size && memcmp(word.data, name.data, name.size) == 0)
            return true;
    return false;
}

/* Those that a build option sets follow the option, which the loader compares. */
static bool is_same_everywhere(clp_span name)
{
    for (size_t i = 0; i < CLP_BUILD_OPTION_COUNT; i++)
        if (CLP_BUILD_OPTIONS[i].macros && is_among(CLP_BUILD_OPTIONS[i].macros, name))
            return true;
    return clp_span_starts(name, "__builtin_") || is_among(LANGUAGE_NAMES, name);
}

bool clp_is_extension_name(clp_span name)
{
    return clp_span_starts(name, "cl_") || clp_span_starts(name, "cles_") ||
           clp_span_starts(name, "__opencl_c_");
}

static bool is_reserved(clp_span name)
{
    if (name.size > 1 && name.data[0] == '_')
        return name.data[1] == '_' || (name.data[1] >= 'A' && name.data[1] <= 'Z');
    for (size_t i = 0; i < CLP_COUNT(DRIVERS_PREFIXES); i++)
        if (clp_span_starts(name, DRIVERS_PREFIXES[i]))
            return true;
    return clp_is_extension_name(name);
}

bool clp_is_drivers_name(clp_span name)
{
    return is_reserved(name) && !is_same_everywhere(name);
}

typedef struct {
    clp_index tested;   /* by a condition, or by the body of a macro that is */
    clp_index reserved; /* and named anywhere */
    clp_index guards;
} scan;

static void add_names(clp_span text, bool (*is_wanted)(clp_span name), clp_index *names)
{
    for (clp_span name; clp_next_identifier(&text, &name);)
        if (!is_wanted || is_wanted(name))
            clp_index_add_span(names, name);
}

/* `#ifndef NAME` and then `#define NAME`, as around a header. */
static bool starts_guard(const clp_directives *all, size_t index)
{
    const clp_directive *test = &all->items[index], *next = test + 1;
    if (!clp_equal(test->name, "ifndef") || index + 1 == all->count ||
        !clp_equal(next->name, "define") || clp_is_extension_name(clp_span_of(test->rest)))
        return false;
    const char *value = clp_after(next->rest, test->rest);
    return value && (!*value || clp_equal(value, " 1"));
}

static void scan_file(const clp_header *file, scan *s)
{
    const clp_directives *all = &file->directives;
    const char *text = clp_buf_str(&file->text);
    size_t code = 0;
    for (size_t i = 0; i < all->count; i++) {
        const clp_directive *d = &all->items[i];
        add_names((clp_span){text + code, d->start - code}, is_reserved, &s->reserved);
        code = d->end;
        if (starts_guard(all, i))
            clp_index_add(&s->guards, d->rest);
        else if (clp_starts_with(d->name, "if") || clp_starts_with(d->name, "elif"))
            add_names(clp_span_of(d->rest), NULL, &s->tested);
        else if (clp_equal(d->name, "define"))
            add_names(clp_span_of(d->rest), is_reserved, &s->reserved);
    }
    add_names((clp_span){text + code, file->text.size - code}, is_reserved, &s->reserved);
}

/* `definition` is what follows #define or -D. */
static void follow_definition(const char *definition, scan *s)
{
    clp_span body = clp_span_of(definition), name;
    if (clp_next_identifier(&body, &name) && clp_index_find_span(&s->tested, name) != CLP_NOT_FOUND)
        add_names(body, NULL, &s->tested);
}

static void follow_definitions(const clp_headers *files, scan *s)
{
    for (size_t i = 0; i < files->options->count; i++)
        if (clp_starts_with(files->options->items[i], "-D"))
            follow_definition(files->options->items[i] + 2, s);
    for (size_t i = 0; i < files->count; i++) {
        const clp_directives *all = &files->items[i]->directives;
        for (size_t k = 0; k < all->count; k++)
            if (clp_equal(all->items[k].name, "define"))
                follow_definition(all->items[k].rest, s);
    }
}

/* Such as __has_builtin, which has no value without an argument. */
static bool is_operator(const char *name)
{
    return clp_equal(name, "defined") || clp_starts_with(name, "__has_") ||
           clp_starts_with(name, "__is_");
}

static void add_askable(const clp_index *found, const clp_headers *files, const scan *s,
                        clp_index *names)
{
    names->keys.failed |= found->keys.failed;
    for (size_t i = 0; i < found->keys.count; i++) {
        const char *name = found->keys.items[i];
        if (!is_operator(name) && !is_same_everywhere(clp_span_of(name)) &&
            clp_index_find(&s->guards, name) == CLP_NOT_FOUND &&
            !clp_options_set_macro(files->options, name))
            clp_index_add(names, name);
    }
}

static void scan_files(const clp_headers *files, clp_index *names)
{
    scan s = {0};
    for (size_t i = 0; i < files->count; i++)
        scan_file(files->items[i], &s);
    for (size_t i = 0; i < files->options->count; i++)
        if (clp_starts_with(files->options->items[i], "-D"))
            add_names(clp_span_of(files->options->items[i] + 2), is_reserved, &s.reserved);
    for (size_t known = 0; known < s.tested.keys.count;) {
        known = s.tested.keys.count;
        follow_definitions(files, &s);
    }
    add_askable(&s.tested, files, &s, names);
    add_askable(&s.reserved, files, &s, names);
    clp_index_free(&s.tested);
    clp_index_free(&s.reserved);
    clp_index_free(&s.guards);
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
