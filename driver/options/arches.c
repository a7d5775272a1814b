#include "options/arches.h"

#include "base/suggest.h"
#include "forms/forms.h"

#include <string.h>

/* Whether `name` is the `known` name without the vendor's prefix, or without the part after a dash.
 * Such a name is a better guess than the nearest by its letters: dg2 is nearer to dg1 than to
 * dg2-g10, but dg1 is another GPU. */
static bool is_short_for(const char *name, const char *known, const char *prefix)
{
    if (!clp_starts_with(name, prefix))
        known += strlen(prefix);
    const char *rest = clp_after(known, name);
    return rest && (!*rest || *rest == '-');
}

static exit_status refuse_arch(const char *name)
{
    clp_list expected = {0}, known = {0};
    clp_buf text = {0};
    clp_suggestion nearest = {.typed = name};
    FOR_FORMS (form, CLP_ALL_FORMS) {
        const clp_arches *arches = CLP_FORMS[form]->arches;
        if (!arches)
            continue;
        size_t first = known.count;
        clp_list_add_once(&expected, arches->expected);
        if (arches->list_names)
            arches->list_names(&known);
        for (size_t i = first; i < known.count; i++)
            if (!nearest.best && is_short_for(name, known.items[i], arches->prefix))
                nearest.best = known.items[i];
    }
    for (size_t i = 0; i < known.count; i++)
        clp_suggest(&nearest, known.items[i]);
    clp_list_join(&expected, "; or ", &text);
    if (nearest.best)
        clp_buf_printf(&text, ". Did you mean '%s'?", nearest.best);
    else
        clp_buf_putc(&text, '.');
    fail(STATUS_BAD_USAGE, "--arch=%s: expected %s 'clpipe targets' lists the names", name,
         text.data);
    clp_list_free(&expected);
    clp_list_free(&known);
    clp_buf_free(&text);
    return STATUS_BAD_USAGE;
}

exit_status arch_check(const char *name)
{
    FOR_FORMS (form, CLP_ALL_FORMS)
        if (CLP_FORMS[form]->arches && CLP_FORMS[form]->arches->is_valid(name))
            return STATUS_DONE;
    return refuse_arch(name);
}
