#include "pipeline/pass_text.h"

#include "base/strings.h"

#include <string.h>

/* How many brackets are open after `character`, when `depth` were before it. */
static int depth_after(int depth, char character)
{
    if (character == '(')
        return depth + 1;
    if (character == ')')
        return depth - 1;
    return depth;
}

size_t pass_text_item_length(const char *text)
{
    size_t length = 0;
    for (int depth = 0; text[length]; length++) {
        if (text[length] == ',' && depth == 0)
            break;
        depth = depth_after(depth, text[length]);
    }
    return length;
}

void pass_text_wrap_licm(const char *text, clp_buf *out)
{
    enum { OUTSIDE_LOOPS = -1 };
    int depth = 0;
    int loop_depth = OUTSIDE_LOOPS; /* the depth at which the open list of loop passes began */
    while (*text) {
        /* Each round takes one pass with its parameters, and the comma or bracket after that. */
        size_t length = strcspn(text, ",()");
        clp_span name = {text, strcspn(text, ",()<")};
        char separator = text[length];
        bool is_in_loop_list = loop_depth >= 0;
        bool is_licm = clp_span_is(name, "licm") || clp_span_is(name, "lnicm");
        if (is_licm && !is_in_loop_list)
            clp_buf_printf(out, "loop-mssa(%.*s)", (int)length, text);
        else
            clp_buf_printf(out, "%.*s", (int)length, text);
        if (!separator)
            break;
        clp_buf_putc(out, separator);

        if (!is_in_loop_list && separator == '(' && clp_span_starts(name, "loop"))
            loop_depth = depth;
        depth = depth_after(depth, separator);
        if (depth == loop_depth)
            loop_depth = OUTSIDE_LOOPS;
        text += length + 1;
    }
}
