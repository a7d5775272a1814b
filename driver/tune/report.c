/* A candidate as JSON, and as a response file. */
#include "tune/search.h"

json_t *report_candidate(const candidate *c)
{
    clp_buf flags = {0};
    json_t *local = json_array();
    clp_join_words(&c->flags, &flags);
    for (size_t d = 0; c->local[0] && d < 3; d++)
        json_array_append_new(local, json_integer((json_int_t)c->local[d]));
    json_t *object = json_pack(
        "{so so ss so ss sI sf sf sf sf}", "flags", json_text(clp_buf_str(&flags)), "local", local,
        "outcome", OUTCOME_NAMES[c->outcome], "note", json_text(clp_buf_str(&c->note)), "module",
        c->identity.hex, "bytes", (json_int_t)c->size, "compile_seconds", c->compile_seconds,
        "build_seconds", c->build_seconds, "kernel_seconds", c->seconds, "spread", c->spread);
    clp_buf_free(&flags);
    return object;
}

void report_flags(const options *o, const candidate *c, clp_buf *out)
{
    clp_list all = {0};
    if (!o->level)
        clp_list_add(&all, "-O2");
    clp_list_extend(&all, &o->code_flags);
    clp_list_extend(&all, &c->flags);
    clp_join_words(&all, out);
    clp_buf_putc(out, '\n');
    clp_list_free(&all);
}
