/* The report as one HTML page that needs no other file: page.html, with the JSON inside. */
#include "tune/search.h"

#include <string.h>

static const char PAGE[] = {
#include "page.html.inc"
    0};
static const char PLACE[] = "{{report}}";

void report_page(clp_span json, clp_buf *out)
{
    const char *place = strstr(PAGE, PLACE);
    clp_buf_add(out, PAGE, (size_t)(place - PAGE));
    /* With no '<', users' text can neither end the script element nor start another. */
    for (size_t i = 0; i < json.size; i++)
        if (json.data[i] == '<')
            clp_buf_puts(out, "\\u003c");
        else
            clp_buf_putc(out, json.data[i]);
    clp_buf_puts(out, place + strlen(PLACE));
}
