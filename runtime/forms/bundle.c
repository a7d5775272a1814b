#include "forms/bundle_layout.h"

#include <stdlib.h>

const clp_container CLP_BUNDLE = {"\x89"
                                  "CLB\r\n\x1a\n",
                                  1, "bundle"};

#define FIELD(name) .offset = offsetof(clp_image, name)
const clp_text_row CLP_TEXTS[] = {
    {"options", FIELD(options)},
    {"flags", FIELD(flags), .can_refer = true},
    {"needs", FIELD(needs)},
    {"target", FIELD(target)},
    {"producer", FIELD(producer), .can_refer = true},
    {"kernels", FIELD(kernels), .can_refer = true},
    {"common", FIELD(common)},
    {"sees", FIELD(sees)},
    {"late", FIELD(late)},
    {"tested", FIELD(tested), .can_refer = true},
    {"asked", FIELD(asked), .can_refer = true},
    {"names", FIELD(names), .can_refer = true},
    {"for", FIELD(meant_for), .can_refer = true},
    {"program", FIELD(program), .can_refer = true},
};

void clp_bundle_add(clp_bundle *bundle, const clp_image *image)
{
    clp_image copy = *image; /* `image` may lie in the array that is about to move */
    for (size_t row = 0; row < CLP_TEXT_COUNT; row++)
        if (!*clp_text_of(&copy, row))
            *clp_text_of(&copy, row) = "";
    if (clp_reserve(&bundle->images, &bundle->capacity, bundle->count + 1, sizeof copy))
        bundle->images[bundle->count++] = copy;
    else
        bundle->failed = true;
    if (!bundle->failed)
        bundle->forms |= CLP_FORM_BIT(copy.form) & CLP_ALL_FORMS;
}

clp_span clp_bundle_keep(clp_bundle *bundle, clp_span bytes)
{
    clp_list_add_span(&bundle->texts, bytes);
    bundle->failed |= bundle->texts.failed;
    if (bundle->failed)
        return clp_span_of("");
    return (clp_span){bundle->texts.items[bundle->texts.count - 1], bytes.size};
}

bool clp_is_bundle(clp_span data)
{
    return clp_records_is(data, &CLP_BUNDLE);
}

bool clp_bundle_is_plain_source(const clp_bundle *bundle)
{
    return bundle->is_bare && bundle->images[0].form == CLP_SOURCE;
}

bool clp_bundle_has_source(const clp_bundle *bundle)
{
    return bundle->forms & CLP_FORM_BIT(CLP_SOURCE);
}

const char *clp_bundle_late(const clp_bundle *bundle)
{
    if (bundle->parts)
        return clp_buf_str(&bundle->parts->late);
    for (size_t i = 0; i < bundle->count; i++)
        if (*bundle->images[i].late)
            return bundle->images[i].late;
    return "";
}

static void free_parts(clp_parts *parts)
{
    for (size_t i = 0; parts->fetched && i < parts->codes.size / CLP_PLACE_SIZE; i++)
        clp_buf_free(&parts->fetched[i]);
    free(parts->fetched);
    clp_buf_free(&parts->head);
    clp_buf_free(&parts->late);
    clp_buf_free(&parts->table);
    free(parts);
}

void clp_bundle_free(clp_bundle *bundle)
{
    if (bundle->parts)
        free_parts(bundle->parts);
    free(bundle->images);
    clp_list_free(&bundle->texts);
    *bundle = (clp_bundle){0};
}
