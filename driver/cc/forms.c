/* Which forms a job still writes. One that cannot hold the program is left out of a bundle. */
#include "cc/job.h"

bool job_writes(const job *j, unsigned forms)
{
    for (unsigned form = 0; form < CLP_FORM_COUNT; form++)
        if (forms & FORM(form) && (j->plan->forms & CLP_FORM_BIT(form)) && !j->is_left_out[form])
            return true;
    return false;
}

exit_status leave_out(job *j, unsigned forms, const char *format, ...)
{
    clp_buf reason = {0}, titles = {0};
    va_list args;
    va_start(args, format);
    clp_buf_vprintf(&reason, format, args);
    va_end(args);
    for (unsigned form = 0; form < CLP_FORM_COUNT; form++)
        if (job_writes(j, forms & FORM(form))) {
            clp_buf_printf(&titles, "%s%s", titles.size ? " or " : "", CLP_FORMS[form].title);
            j->is_left_out[form] = true;
        }
    exit_status status = STATUS_DONE;
    if (j->options->strict || !job_writes(j, PORTABLE_FORMS | NVIDIA_FORMS | FORM(CLP_SOURCE)))
        status = fail(STATUS_BAD_INPUT, "%s: %s", j->inputs[0], clp_buf_str(&reason));
    else
        warn("%s: the bundle has no %s: %s", j->inputs[0], clp_buf_str(&titles),
             clp_buf_str(&reason));
    clp_buf_free(&reason);
    clp_buf_free(&titles);
    return status;
}
