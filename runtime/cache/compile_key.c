#include "cache/compile_key.h"

#include "cache/key.h"
#include "os/paths.h"
#include "source/build_options.h"
#include "source/text.h"

#include <string.h>

enum { MOST_NESTING = 16 };

/* Adds the flags to `words`, with each response file's in its place. */
static bool expand(const clp_list *flags, unsigned depth, clp_list *words, clp_buf *text)
{
    bool ok = depth < MOST_NESTING && !flags->failed;
    for (size_t i = 0; ok && i < flags->count; i++) {
        const char *path = clp_after(flags->items[i], "@");
        clp_buf raw = {0}, clean = {0};
        clp_list inner = {0};
        if (path)
            ok = !clp_os_read_regular(path, CLP_MAX_FILE_SIZE, &raw, &(clp_file_info){0}) &&
                 clp_clean_text(clp_buf_span(&raw), &clean) && !clean.failed &&
                 clp_split_words(clp_buf_str(&clean), &inner) &&
                 expand(&inner, depth + 1, words, text);
        else
            clp_list_add(words, flags->items[i]);
        clp_key_add(text, "flags", clp_buf_span(&raw));
        clp_list_free(&inner);
        clp_buf_free(&raw);
        clp_buf_free(&clean);
    }
    return ok;
}

/* The value of the flag at `*index`, joined on or in the next word, if it has that name. */
static const char *value_of(const clp_list *words, size_t *index, const char *name)
{
    const char *value = clp_after(words->items[*index], name);
    return value && !*value && *index + 1 < words->count ? words->items[++*index] : value;
}

typedef struct {
    clp_list options; /* for the search of headers */
    clp_list files;   /* the others that are named */
    clp_buf source;
} inputs;

/* Any word, or what follows its '=', may be a path: of an input, a profile, a plugin or a tool. */
static bool add_named_file(const char *word, inputs *in, clp_buf *text)
{
    const char *path = *word == '-' && strchr(word, '=') ? strchr(word, '=') + 1 : word;
    bool is_file = clp_key_add_file(text, path);
    if (is_file)
        clp_list_add(&in->files, path);
    /* The system's own search finds a plugin that has no folder. */
    return !clp_starts_with(word, "--load-pass-plugin") || (is_file && clp_path_base(path) != path);
}

/* `clpipe exec` passes it on as -include=FILE. */
static const char *take_include(const clp_list *words, size_t *index, clp_buf *source)
{
    const char *value = value_of(words, index, "-include");
    if (value)
        clp_buf_printf(source, "#include \"%s\"\n", value + (*value == '='));
    return value;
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

static bool read_flags(const clp_list *words, inputs *in, clp_buf *text)
{
    static const char *const searched[] = {"-I", "-D", "-U"};
    bool ok = !words->failed;
    for (size_t i = 0; ok && i < words->count; i++) {
        const char *word = words->items[i], *value = take_include(words, &i, &in->source);
        for (size_t k = 0; !value && k < CLP_COUNT(searched); k++)
            if ((value = value_of(words, &i, searched[k])))
                clp_list_addf(&in->options, "%s%s", searched[k], value);
        ok = value || add_named_file(word, in, text);
    }
    return ok;
}

static bool add_libraries(clp_form_set forms, const clp_list *words, clp_buf *text)
{
    bool ok = true;
    FOR_FORMS (form, forms) {
        clp_buf path = {0};
        if (CLP_FORMS[form]->find_library && CLP_FORMS[form]->find_library(words, &path))
            ok &= clp_key_add_file(text, path.data);
        ok &= !path.failed;
        clp_buf_free(&path);
    }
    return ok;
}

bool clp_key_add_compile(clp_buf *text, clp_span source, const clp_list *options,
                         const clp_list *flags, clp_form_set forms, const clp_list *files_read)
{
    inputs in = {0};
    clp_list words = {0};
    clp_buf reason = {0};
    clp_headers headers = {.options = &in.options};
    clp_list_extend(&in.options, options);
    bool ok = expand(flags, 0, &words, text) && read_flags(&words, &in, text) &&
              add_libraries(forms, &words, text) && clp_clean_text(source, &in.source) &&
              !in.source.failed && !files_read->failed &&
              clp_headers_find(&headers, NULL, clp_buf_span(&in.source), &reason) &&
              clp_key_covers_headers(&headers, &reason);
    for (size_t i = 0; ok && i < files_read->count; i++)
        ok = clp_headers_have(&headers, files_read->items[i]) ||
             clp_list_has(&in.files, files_read->items[i]);
    clp_key_add(text, "source", clp_buf_span(&headers.identity));
    clp_headers_free(&headers);
    clp_list_free(&in.options);
    clp_list_free(&in.files);
    clp_buf_free(&in.source);
    clp_list_free(&words);
    clp_buf_free(&reason);
    return ok;
}
