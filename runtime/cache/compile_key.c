#include "cache/compile_key.h"

#include "cache/key.h"
#include "os/paths.h"
#include "source/build_options.h"
#include "source/text.h"

#include <string.h>

enum { MOST_NESTING = 16 };

static bool read_response_file(const char *path, clp_buf *raw, clp_list *words)
{
    if (clp_os_read_regular(path, CLP_MAX_FILE_SIZE, raw, &(clp_file_info){0}))
        return false;
    clp_buf clean = {0};
    bool ok = clp_clean_text(clp_buf_span(raw), &clean) && !clean.failed;
    if (ok)
        ok = clp_split_words(clp_buf_str(&clean), words);
    clp_buf_free(&clean);
    return ok;
}

/* Adds the flags to `words`, with the words of each @FILE in its place. The key's text gets a line
 * for each flag, with the bytes of its response file if it names one. */
static bool expand(const clp_list *flags, unsigned depth, clp_list *words, clp_buf *text)
{
    bool ok = depth < MOST_NESTING && !flags->failed;
    for (size_t i = 0; ok && i < flags->count; i++) {
        const char *path = clp_after(flags->items[i], "@");
        clp_buf raw = {0};
        clp_list inner = {0};
        if (!path)
            clp_list_add(words, flags->items[i]);
        else if (read_response_file(path, &raw, &inner))
            ok = expand(&inner, depth + 1, words, text);
        else
            ok = false;
        clp_key_add(text, "flags", clp_buf_span(&raw));
        clp_list_free(&inner);
        clp_buf_free(&raw);
    }
    return ok;
}

/* The value of the flag at `*index` if it has that name, or else NULL. The value is joined on, or
 * is the next word, to which `*index` then moves. */
static const char *value_of(const clp_list *words, size_t *index, const char *name)
{
    const char *value = clp_after(words->items[*index], name);
    if (!value || *value || *index + 1 == words->count)
        return value;
    *index += 1;
    return words->items[*index];
}

typedef struct {
    clp_list options; /* -I, -D and -U, for the search of headers */
    clp_list files;   /* those that the other flags name */
    clp_buf source;   /* after an #include for each -include */
} inputs;

/* Any word, or what follows its '=', may be a path: of an input, a profile, a plugin or a tool. */
static bool add_named_file(const char *word, inputs *in, clp_buf *text)
{
    const char *equals = strchr(word, '=');
    const char *path = *word == '-' && equals ? equals + 1 : word;
    bool is_file = clp_key_add_file(text, path);
    if (is_file)
        clp_list_add(&in->files, path);
    if (!clp_starts_with(word, "--load-pass-plugin"))
        return true;
    /* The system's own search finds a plugin that has no folder, so no key can cover that one. */
    return is_file && clp_path_base(path) != path;
}

/* If the flag at `*index` is -include, appends an #include for its file. */
static bool take_include(const clp_list *words, size_t *index, clp_buf *source)
{
    const char *path = value_of(words, index, "-include");
    if (!path)
        return false;
    if (*path == '=') /* `clpipe exec` passes the flag on as -include=FILE */
        path++;
    clp_buf_printf(source, "#include \"%s\"\n", path);
    return true;
}

void clp_flags_write_includes(const clp_list *flags, clp_buf *source)
{
    clp_list words = {0};
    clp_buf ignored = {0};
    expand(flags, 0, &words, &ignored);
    for (size_t i = 0; i < words.count; i++)
        take_include(&words, &i, source);
    source->failed |= words.failed;
    clp_list_free(&words);
    clp_buf_free(&ignored);
}

/* If the flag at `*index` acts on the search of headers, adds it to `options`. */
static bool take_search_option(const clp_list *words, size_t *index, clp_list *options)
{
    static const char *const names[] = {"-I", "-D", "-U"};
    for (size_t i = 0; i < CLP_COUNT(names); i++) {
        const char *value = value_of(words, index, names[i]);
        if (value) {
            clp_list_addf(options, "%s%s", names[i], value);
            return true;
        }
    }
    return false;
}

static bool read_flags(const clp_list *words, inputs *in, clp_buf *text)
{
    if (words->failed)
        return false;
    for (size_t i = 0; i < words->count; i++) {
        if (take_include(words, &i, &in->source) || take_search_option(words, &i, &in->options))
            continue;
        if (!add_named_file(words->items[i], in, text))
            return false;
    }
    return true;
}

/* Adds the vendors' libraries, such as libdevice, that a compile to these forms would link. */
static bool add_libraries(clp_form_set forms, const clp_list *words, clp_buf *text)
{
    bool ok = true;
    FOR_FORMS (form, forms) {
        const clp_form_row *row = CLP_FORMS[form];
        clp_buf path = {0};
        bool has_library = row->find_library && row->find_library(words, &path);
        if (has_library && !clp_key_add_file(text, path.data))
            ok = false;
        if (path.failed)
            ok = false;
        clp_buf_free(&path);
    }
    return ok;
}

static bool add_flags(const clp_list *flags, clp_form_set forms, inputs *in, clp_buf *text)
{
    clp_list words = {0};
    bool ok = expand(flags, 0, &words, text);
    if (ok)
        ok = read_flags(&words, in, text);
    if (ok)
        ok = add_libraries(forms, &words, text);
    clp_list_free(&words);
    return ok;
}

static bool find_headers(clp_span source, inputs *in, clp_headers *headers)
{
    if (!clp_clean_text(source, &in->source) || in->source.failed)
        return false;
    clp_buf ignored = {0};
    bool ok = clp_headers_find(headers, NULL, clp_buf_span(&in->source), &ignored);
    if (ok)
        ok = clp_key_covers_headers(headers, &ignored);
    clp_buf_free(&ignored);
    return ok;
}

static bool covers_files_read(const clp_list *files_read, const clp_headers *headers,
                              const inputs *in)
{
    for (size_t i = 0; i < files_read->count; i++) {
        const char *path = files_read->items[i];
        if (!clp_headers_have(headers, path) && !clp_list_has(&in->files, path))
            return false;
    }
    return !files_read->failed;
}

bool clp_key_add_compile(clp_buf *text, clp_span source, const clp_list *options,
                         const clp_list *flags, clp_form_set forms, const clp_list *files_read)
{
    inputs in = {0};
    clp_headers headers = {.options = &in.options};
    clp_list_extend(&in.options, options);
    bool ok = add_flags(flags, forms, &in, text);
    if (ok)
        ok = find_headers(source, &in, &headers);
    if (ok)
        ok = covers_files_read(files_read, &headers, &in);
    clp_key_add(text, "source", clp_buf_span(&headers.identity));
    clp_headers_free(&headers);
    clp_list_free(&in.options);
    clp_list_free(&in.files);
    clp_buf_free(&in.source);
    return ok;
}
