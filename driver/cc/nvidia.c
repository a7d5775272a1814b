/* The stages that only NVIDIA's forms have: retargeting, and writing PTX and cubins. */
#include "cc/job.h"
#include "format/signature.h"
#include "legalise/legalise.h"
#include "link/spec_constants.h"
#include "optimise/prune.h"
#include "os/os.h"
#include "targets/nvptx/nvptx.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { OLDEST_SM = 50 };

static unsigned oldest_architecture(const options *o)
{
    unsigned oldest = 0;
    for (size_t i = 0; i < o->arches.count; i++) {
        unsigned sm = (unsigned)strtoul(o->arches.items[i] + strlen("sm_"), NULL, 10);
        oldest = !oldest || sm < oldest ? sm : oldest;
    }
    return oldest ? oldest : OLDEST_SM;
}

static bool link_library(job *j, const char *name, clp_buf *error)
{
    clp_buf path = {0};
    clp_os_own_folder(&path);
    clp_buf_printf(&path, "/%s", name);
    bool ok = nvptx_link_library(j->module, path.data, error);
    clp_buf_free(&path);
    return ok;
}

/* Our library comes first, so that it takes the place of libclc's functions. */
exit_status stage_retarget(job *j)
{
    static const clp_list all_kernels;
    clp_buf error = {0};
    if (j->address_bits != 64)
        return fail(STATUS_BAD_USAGE, "NVIDIA's forms have 64-bit addresses, so -m32 cannot apply");
    describe_kernels(j->module, &j->kernels);
    j->machine = nvptx_machine(oldest_architecture(j->options),
                               clp_list_has(&j->build, "-cl-fp32-correctly-rounded-divide-sqrt"));
    spec_take_defaults(j->module);
    legalise_library_maths(j->module);
    LLVMContextRef context = seam_new_context(true);
    LLVMContextSetDiagnosticHandler(context, LLVMContextGetDiagnosticHandler(j->context), j);
    bool ok = link_library(j, "nvidia.bc", &error) && nvptx_lower_images(j->module, &error) &&
              (j->module = nvptx_retarget(j->module, j->machine, context, &error)) &&
              link_library(j, "libclc.bc", &error) && nvptx_lower_printf(j->module, &error);
    LLVMContextDispose(j->context);
    j->context = context;
    if (ok) {
        pass_prune(j->module, &all_kernels);
        nvptx_set_attributes(j->module, clp_list_has(&j->build, "-cl-denorms-are-zero"));
    } else {
        fail(STATUS_BAD_INPUT, "%s: %s", j->inputs[0], error.data);
    }
    clp_buf_free(&error);
    return ok ? STATUS_DONE : STATUS_BAD_INPUT;
}

/* What the optimised module still needs and NVIDIA's forms cannot give it. */
static void list_unsupported(const job *j, clp_list *names)
{
    clp_signatures all;
    clp_signatures_read(clp_buf_str(&j->kernels), &all);
    FOR_FUNCTIONS (function, j->module) {
        if (!LLVMIsDeclaration(function) || !LLVMGetFirstUse(function) ||
            LLVMGetIntrinsicID(function) || clp_equal(ir_name(function), NVPTX_PRINTF))
            continue;
        clp_buf name = {0};
        seam_demangle(ir_name(function), ir_writer(&name));
        clp_list_add_once(names, name.data);
        clp_buf_free(&name);
    }
    for (const clp_kernel *k = all.kernels; k < all.kernels + all.count; k++)
        for (const clp_argument *a = k->arguments; a < k->arguments + k->argument_count; a++)
            if ((clp_argument_is_image(a) &&
                 (!clp_equal(a->base_type, "image2d_t") || clp_equal(a->access, "read_write"))) ||
                clp_equal(a->base_type, "queue_t") || clp_has_word(a->qualifiers, "pipe"))
                clp_list_add_once(names,
                                  clp_has_word(a->qualifiers, "pipe") ? "pipe" : a->base_type);
    clp_signatures_free(&all);
}

static exit_status assemble(job *j, const char *architecture, clp_span ptx, clp_buf *cubin)
{
    const char *ptxas = j->options->ptxas ? j->options->ptxas : "ptxas";
    clp_buf folder = {0}, messages = {0};
    clp_list args = {0};
    int error = clp_os_temporary_folder("clpipe", &folder);
    if (error)
        return fail(STATUS_BAD_INPUT, "cannot make a temporary folder: %s", strerror(error));
    clp_list_add(&args, ptxas);
    clp_list_addf(&args, "--gpu-name=%s", architecture);
    clp_list_add(&args, "-o");
    clp_list_addf(&args, "%s/k.cubin", folder.data);
    clp_list_addf(&args, "%s/k.ptx", folder.data);
    clp_process process = {.output = &messages, .errors = &messages};
    exit_status status = write_output(args.items[4], ptx);
    if (!status && (error = clp_os_run(args.items, &process)))
        status = fail(STATUS_BAD_INPUT,
                      "cannot run %s: %s. A cubin needs ptxas, from NVIDIA's CUDA toolkit: put it "
                      "on PATH or name it with --ptxas. --emit=ptx works without it",
                      ptxas, strerror(error));
    else if (!status && process.status)
        status = fail(STATUS_BAD_INPUT, "%s: ptxas failed for %s: %s", j->inputs[0], architecture,
                      clp_buf_str(&messages));
    if (!status)
        status = read_input(args.items[3], cubin);
    clp_os_remove_tree(folder.data);
    clp_list_free(&args);
    clp_buf_free(&folder);
    clp_buf_free(&messages);
    return status;
}

static exit_status add_images(job *j, clp_span ptx)
{
    const output_plan *plan = j->plan;
    bool prints = LLVMGetNamedFunction(j->module, NVPTX_PRINTF) != NULL;
    bool has_cubins = (plan->forms & CLP_FORM_BIT(CLP_CUBIN)) && !prints;
    if ((plan->forms & CLP_FORM_BIT(CLP_CUBIN)) && prints && plan->wrap == WRAP_NONE)
        return fail(STATUS_BAD_INPUT,
                    "%s uses printf, and a cubin that does so crashes the application; write PTX "
                    "or a bundle",
                    j->inputs[0]);
    if ((plan->forms & CLP_FORM_BIT(CLP_CUBIN)) && prints)
        warn("%s uses printf, so the bundle has PTX and no cubin", j->inputs[0]);
    exit_status status = STATUS_DONE;
    for (size_t i = 0; has_cubins && !status && i < j->options->arches.count; i++) {
        clp_buf cubin = {0};
        if (!(status = assemble(j, j->options->arches.items[i], ptx, &cubin)))
            add_binary(j, CLP_CUBIN, clp_buf_span(&cubin), &(clp_list){0});
        clp_buf_free(&cubin);
    }
    if ((plan->forms & CLP_FORM_BIT(CLP_PTX)) || !has_cubins)
        add_binary(j, CLP_PTX, ptx, &(clp_list){0});
    return status;
}

exit_status stage_emit_nvidia(job *j)
{
    clp_list unsupported = {0};
    clp_buf ptx = {0}, text = {0};
    exit_status status = STATUS_DONE;
    list_unsupported(j, &unsupported);
    clp_list_join(&unsupported, ", ", &text);
    if (unsupported.count && (j->plan->forms & CLP_FORM_BIT(CLP_SOURCE)) && !j->options->strict)
        warn("%s: NVIDIA will get the source, since its other forms lack %s", j->inputs[0],
             text.data);
    else if (unsupported.count)
        status = fail(STATUS_BAD_INPUT,
                      "%s: not supported for NVIDIA: %s. A bundle with --emit=source serves it "
                      "from the source",
                      j->inputs[0], text.data);
    else if (!nvptx_write(j->machine, j->module, &ptx, &text))
        status = fail(STATUS_INTERNAL, "%s: no PTX came out: %s", j->inputs[0], text.data);
    else
        status = add_images(j, clp_buf_span(&ptx));
    clp_list_free(&unsupported);
    clp_buf_free(&ptx);
    clp_buf_free(&text);
    return status;
}
