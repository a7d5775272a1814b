/* The only stage of --describe. It wraps an input of SPIR or SPIR-V, unchanged, in a bundle that
 * lists its kernels and what it needs of a device. That is how `clpipe inspect` and `clpipe run`
 * learn these of a bare file, though the command itself has no LLVM. */
#include "cc/stages/stages.h"
#include "forms/sniff.h"
#include "ir/signatures.h"
#include "ir/used_features.h"
#include "seam/spirv.h"

/* With no translator to read it, SPIR-V gives its needs but not its kernels. */
static exit_status read_needs(const unit *u, clp_span spirv, clp_list *needs)
{
    clp_buf error = {0};
    exit_status status = STATUS_DONE;
    if (!clp_sniff_needs(CLP_SPIRV, spirv, needs, &error))
        status = fail(STATUS_BAD_INPUT, "%s: %s", u->name, error.data);
    clp_buf_free(&error);
    return status;
}

static exit_status read_kernels_and_features(unit *u, clp_list *features)
{
    exit_status status = stage_read(u);
    if (status)
        return status;
    describe_kernels(u->code.module, true, &u->kernels);
    module_features(u->code.module, features);
    return STATUS_DONE;
}

exit_status stage_describe(unit *u)
{
    clp_span data;
    exit_status status = files_read_input(&u->files, u->name, &data);
    if (status)
        return status;
    clp_form form = clp_sniff_form(data);
    clp_list features = {0};
    if (form == CLP_SPIRV && seam_spirv_writer() != SEAM_TRANSLATOR)
        status = read_needs(u, data, &features);
    else
        status = read_kernels_and_features(u, &features);
    if (!status)
        add_image(u, form, data, &features);
    clp_list_free(&features);
    return status;
}
