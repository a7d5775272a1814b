/* The report as one HTML page that needs no other file. */
#include "tune/search.h"

#include <math.h>
#include <string.h>

static const char HEAD[] =
    "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\"><style>\n"
    "body{font:15px/1.4 system-ui,sans-serif;max-width:62em;margin:2em auto;padding:0 "
    "1em;color:#222}\n"
    "table{border-collapse:collapse;width:100%}td,th{padding:.25em .6em;text-align:right}\n"
    "td:nth-child(-n+3),th:nth-child(-n+3){text-align:left}td:first-child{font-family:monospace}\n"
    "th{border-bottom:2px solid #222}th button{all:unset;cursor:pointer}th "
    "button:focus{outline:auto}\n"
    "tbody tr:nth-child(even){background:#f3f3f3}tr.best{font-weight:bold}tr.rejected{color:#a22}\n"
    "svg{width:100%;font-size:13px}line{stroke:#ddd}circle{fill:#7893b3}circle.best{fill:#1a7f37}\n"
    "circle.default{fill:#222}circle.driver{fill:#d9730d}\n</style>\n";
static const char SORTER[] =
    "<script>\ndocument.querySelectorAll('th').forEach((head, column) => head.onclick = () => {\n"
    "  const body = document.querySelector('tbody'), sign = head.sign = -(head.sign || -1);\n"
    "  const text = row => row.cells[column].textContent;\n"
    "  body.append(...[...body.rows].sort((a, b) => !text(a) - !text(b) ||\n"
    "    sign * (column > 2 ? text(a) - text(b) : text(a).localeCompare(text(b)))));\n"
    "});\n</script></html>\n";

enum { LEFT = 70, RIGHT_EDGE = 860, TOP = 24, BOTTOM = 300, TICKS = 5 };

typedef struct {
    const json_t *result;
    const char *kind; /* its class, which is also its label */
} item;

static void put_text(const char *text, clp_buf *out)
{
    for (; *text; text++)
        if (strchr("<>&\"'", *text))
            clp_buf_printf(out, "&#%d;", *text);
        else
            clp_buf_putc(out, *text);
}

static double milliseconds(const json_t *result, const char *key)
{
    return json_number_value(json_object_get(result, key)) * 1e3;
}

/* The driver's build, the default, and then the candidates. NULL past the last. */
static item item_at(const json_t *report, size_t index)
{
    if (index < 2)
        return (item){json_object_get(report, index ? "default" : "driver"),
                      index ? "default" : "driver"};
    const json_t *result = json_array_get(json_object_get(report, "candidates"), index - 2);
    if (!clp_equal(json_member(result, "outcome"), "right"))
        return (item){result, "rejected"};
    return (item){result, clp_equal(json_member(result, "module"),
                                    json_member(json_object_get(report, "best"), "module"))
                              ? "best"
                              : ""};
}

/* A round number whose fifths make good ticks, a little past the largest value. */
static double axis_end(const json_t *report, const char *key)
{
    double most = 1e-6;
    for (size_t i = 0; item_at(report, i).result; i++)
        if (!clp_equal(item_at(report, i).kind, "rejected"))
            most = fmax(most, 1.08 * milliseconds(item_at(report, i).result, key));
    double step = pow(10, floor(log10(most))) / 2;
    return ceil(most / step) * step;
}

static void put_point(item it, double x, double y, clp_buf *out)
{
    clp_buf_printf(out, "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%d\"><title>", it.kind, x,
                   y, *it.kind ? 7 : 4);
    put_text(json_member(it.result, "flags"), out);
    clp_buf_printf(out, "</title></circle><text x=\"%.1f\" y=\"%.1f\">%s</text>\n", x + 9,
                   y + (*it.kind == 'b' ? 16 : -7), it.kind);
}

static void put_plot(const json_t *report, clp_buf *out)
{
    double width = axis_end(report, "build_seconds"), height = axis_end(report, "kernel_seconds");
    clp_buf_puts(
        out,
        "<svg viewBox=\"0 0 900 345\" role=\"img\" aria-label=\"Run time against build time\">\n");
    for (int i = 0; i <= TICKS; i++) {
        int x = LEFT + (RIGHT_EDGE - LEFT) * i / TICKS, y = BOTTOM - (BOTTOM - TOP) * i / TICKS;
        clp_buf_printf(out,
                       "<line x1=\"%d\" x2=\"%d\" y1=\"%d\" y2=\"%d\"/><line x1=\"%d\" x2=\"%d\" "
                       "y1=\"%d\" y2=\"%d\"/>\n",
                       x, x, TOP, BOTTOM, LEFT, RIGHT_EDGE, y, y);
        clp_buf_printf(out,
                       "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%g</text><text x=\"%d\" "
                       "y=\"%d\" text-anchor=\"end\">%g</text>\n",
                       x, BOTTOM + 18, width * i / TICKS, LEFT - 8, y + 4, height * i / TICKS);
    }
    clp_buf_puts(out, "<text x=\"465\" y=\"340\" text-anchor=\"middle\">the driver's build time, "
                      "ms</text><text x=\"0\" y=\"11\">run time, ms</text>\n");
    for (int is_labelled = 0; is_labelled < 2; is_labelled++)
        for (size_t i = 0; item_at(report, i).result; i++) {
            item it = item_at(report, i);
            if (!clp_equal(it.kind, "rejected") && (*it.kind != 0) == is_labelled)
                put_point(
                    it,
                    LEFT + (RIGHT_EDGE - LEFT) * milliseconds(it.result, "build_seconds") / width,
                    BOTTOM - (BOTTOM - TOP) * milliseconds(it.result, "kernel_seconds") / height,
                    out);
        }
    clp_buf_puts(out, "</svg>\n");
}

static void put_row(item it, clp_buf *out)
{
    const json_t *r = it.result, *local = json_object_get(r, "local");
    clp_buf_printf(out, "<tr class=\"%s\"><td>", it.kind);
    if (*it.kind == 'd')
        clp_buf_printf(out, "(%s) ", it.kind);
    put_text(json_member(r, "flags"), out);
    clp_buf_puts(out, "<td>");
    for (size_t d = 0; d < json_array_size(local); d++)
        clp_buf_printf(out, "%s%lld", d ? "," : "",
                       (long long)json_integer_value(json_array_get(local, d)));
    clp_buf_puts(out, "<td>");
    put_text(json_member(r, "outcome"), out);
    clp_buf_puts(out, *json_member(r, "note") ? ": " : "");
    put_text(json_member(r, "note"), out);
    if (clp_equal(it.kind, "rejected"))
        clp_buf_puts(out, "<td><td><td><td><td></tr>\n");
    else
        clp_buf_printf(out, "<td>%.4f<td>%.1f<td>%.0f<td>%.0f<td>%.0f</tr>\n",
                       milliseconds(r, "kernel_seconds"),
                       json_number_value(json_object_get(r, "spread")) * 100,
                       milliseconds(r, "build_seconds"), milliseconds(r, "compile_seconds"),
                       json_number_value(json_object_get(r, "bytes")));
}

void report_page(const json_t *report, clp_buf *out)
{
    static const char *const parts[][2] = {{"<title>Tuning ", "kernel"},
                                           {"</title>\n<h1>Tuning ", "kernel"},
                                           {"</h1>\n<p>", "file"},
                                           {" on ", "device"},
                                           {"</p>\n<p><strong>", "verdict"}};
    static const char *const columns[] = {"flags",     "group size", "outcome",     "run, ms",
                                          "spread, %", "build, ms",  "compile, ms", "bytes"};
    clp_buf_puts(out, HEAD);
    for (size_t i = 0; i < CLP_COUNT(parts); i++) {
        clp_buf_puts(out, parts[i][0]);
        put_text(json_member(report, parts[i][1]), out);
    }
    clp_buf_puts(out, "</strong></p>\n");
    put_plot(report, out);
    clp_buf_puts(out, "<p>Click a heading to sort.</p>\n<table><thead><tr>");
    for (size_t i = 0; i < CLP_COUNT(columns); i++)
        clp_buf_printf(out, "<th><button>%s</button>", columns[i]);
    clp_buf_puts(out, "</tr></thead><tbody>\n");
    for (size_t i = 0; item_at(report, i).result; i++)
        put_row(item_at(report, i), out);
    clp_buf_printf(out, "</tbody></table>\n%s", SORTER);
}
