#include "common/fingerprint.h"

#include "base/hash.h"
#include "os/paths.h"
#include "source/directives.h"

#include <inttypes.h>
#include <string.h>

static uint64_t checksum_of_code(clp_span text)
{
    clp_buf code = {0};
    clp_copy_bare_code(text, &code);
    uint64_t checksum = clp_checksum(clp_buf_span(&code));
    clp_buf_free(&code);
    return checksum;
}

void fingerprint_add_input(fingerprint *f, clp_span content, bool is_source)
{
    uint64_t checksum = is_source ? checksum_of_code(content) : clp_checksum(content);
    clp_put_le(&f->inputs, checksum, sizeof checksum);
}

void fingerprint_add_header(fingerprint *f, const char *path, clp_span text)
{
    uint32_t name = (uint32_t)clp_checksum(clp_span_of(clp_path_base(path)));
    clp_list_addf(&f->headers, "%08" PRIx32 ":%08" PRIx32, name, (uint32_t)checksum_of_code(text));
}

void fingerprint_finish(fingerprint *f, clp_buf *record)
{
    clp_buf_printf(record, "%016" PRIx64, clp_checksum(clp_buf_span(&f->inputs)));
    clp_list_sort(&f->headers);
    for (size_t i = 0; i < f->headers.count; i++)
        if (i == 0 || !clp_equal(f->headers.items[i], f->headers.items[i - 1]))
            clp_buf_printf(record, " %s", f->headers.items[i]);
    clp_buf_free(&f->inputs);
    clp_list_free(&f->headers);
}

static bool have_one_name(const char *header, const char *other)
{
    return strncmp(header, other, strcspn(header, ":")) == 0;
}

/* The headers of `record` that `other` does not have with the same text. */
static clp_list own_headers(const char *record, const char *other)
{
    clp_list headers = {0};
    clp_list_split(&headers, record + strcspn(record, " "), " ");
    for (size_t left = headers.count; left > 0; left--)
        if (clp_has_word(other, headers.items[left - 1]))
            clp_list_remove(&headers, left - 1);
    return headers;
}

program_match fingerprint_compare(const char *record, const char *other)
{
    clp_span inputs = {record, strcspn(record, " ")}, other_inputs = {other, strcspn(other, " ")};
    if (!clp_span_equal(inputs, other_inputs))
        return OTHER_INPUTS;
    clp_list ours = own_headers(record, other), theirs = own_headers(other, record);
    program_match match = SAME_PROGRAM;
    for (size_t i = 0; i < ours.count; i++)
        for (size_t j = 0; j < theirs.count; j++)
            if (have_one_name(ours.items[i], theirs.items[j]))
                match = OTHER_HEADER;
    clp_list_free(&ours);
    clp_list_free(&theirs);
    return match;
}
