/* Wraps an input, unchanged, in a bundle that says what it holds. */
#include "cc/stages/stages.h"
#include "forms/sniff.h"
#include "ir/signatures.h"
#include "ir/used_features.h"
#include "seam/spirv.h"

/* With no translator to read it, SPIR-V gives its needs but not its kernels. */
static exit_status read_needs(const unit *u, clp_span spirv, clp_list *needs)
{
    clp_buf error = {0};
    exit_status status = clp_sniff_needs(CLP_SPIRV, spirv, needs, &error)
                             ? STATUS_DONE
                             : fail(STATUS_BAD_INPUT, "%s: %s", u->name, error.data);
    clp_buf_free(&error);
    return status;
}

exit_status stage_describe(unit *u)
{
    clp_span data;
    clp_list features = {0};
    exit_status status = files_read_input(&u->files, u->name, &data);
    if (status)
        return status;
    clp_form form = clp_sniff_form(data);
    if (form == CLP_SPIRV && seam_spirv_writer() != SEAM_TRANSLATOR) {
        status = read_needs(u, data, &features);
    } else if (!(status = stage_read(u))) {
        describe_kernels(u->code.module, true, &u->kernels);
        module_features(u->code.module, &features);
    }
    if (!status)
        add_image(u, form, data, &features);
    clp_list_free(&features);
    return status;
}
