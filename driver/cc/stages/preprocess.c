/* The only stage of -E. The preprocessed text of all the inputs is the result's one image. */
#include "cc/stages/frontend.h"
#include "cc/stages/late_source.h"
#include "cc/stages/stages.h"

exit_status stage_preprocess(unit *u)
{
    const job *j = u->request.job;
    clp_buf definitions = late_definitions(u);
    clp_buf text = {0}; /* the image borrows it until the process ends */
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < j->input_count; i++) {
        frontend_request request = {.path = j->inputs[i], .definitions = clp_buf_str(&definitions)};
        status = frontend_preprocess(u, request, &text);
    }
    clp_bundle_add(&u->result->bundle,
                   &(clp_image){.form = CLP_SOURCE, .data = clp_buf_span(&text)});
    clp_buf_free(&definitions);
    return status;
}
