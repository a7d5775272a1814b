/* Tells `clpipe targets` whether this installation can write PTX and cubins, for which
 * architectures, and what to install if it cannot. PTX needs libclc, and a cubin needs ptxas too.
 */
#include "targets/nvptx/nvptx.h"
#include "vendors/nvidia/toolkit.h"

static void survey_ptx(const target_options *o, target_offer *offer)
{
    clp_buf libdevice = {0};
    CLP_FORMS[CLP_PTX]->arches->list_names(&offer->arches);
    if (!clp_nvidia_find_libdevice(o->flags, &libdevice))
        clp_list_add(&offer->notes, "For faster maths, install NVIDIA's CUDA toolkit, and put its "
                                    "ptxas on PATH or name it with --cuda-path.");
    clp_buf_free(&libdevice);
}

/* The help of ptxas names, in single quotes, every architecture that it knows. */
static void survey_cubin(const target_options *o, target_offer *offer)
{
    clp_buf help = {0};
    clp_list words = {0};
    offer->is_missing = !nvptx_read_help(o, &help);
    clp_list_split(&words, clp_buf_str(&help), "'");
    for (size_t i = 0; i < words.count; i++)
        if (CLP_FORMS[CLP_CUBIN]->arches->is_valid(words.items[i]))
            clp_list_add_once(&offer->arches, words.items[i]);
    if (offer->is_missing)
        clp_list_add(&offer->notes, "Install NVIDIA's CUDA toolkit, and put its ptxas on PATH or "
                                    "name it with --ptxas.");
    clp_list_free(&words);
    clp_buf_free(&help);
}

void nvptx_survey(const target_options *o, clp_form form, target_offer *offer)
{
    offer->is_missing = !nvptx_has_libclc();
    if (offer->is_missing)
        clp_list_add(&offer->notes, "Install libclc (Debian's libclc-N), and build clpipe again.");
    else if (form == CLP_PTX)
        survey_ptx(o, offer);
    else
        survey_cubin(o, offer);
}
