/* The emit stage: the target writes the module in each form that was asked for, and each result
 * becomes an image of the unit's bundle. */
#include "cc/stages/stages.h"

/* For --save-temps: keeps output that failed validation, so that the bug can be studied. */
static void save_invalid(const unit *u)
{
    clp_buf ending = {0};
    clp_buf_printf(&ending, ".6-emit%s", CLP_FORMS[u->code.invalid.form]->ending);
    unit_save_temp(u, ending.data, clp_buf_span(&u->code.invalid.data));
    clp_buf_free(&ending);
}

exit_status stage_emit(unit *u)
{
    exit_status status = unit_run_step(u, u->request.target->write);
    if (u->options->code.job.save_temps && u->code.invalid.data.size)
        save_invalid(u);
    for (size_t i = 0; !status && i < u->code.image_count; i++) {
        const target_image *image = &u->code.images[i];
        add_image(u, image->form, clp_buf_span(&image->data), &image->features);
    }
    return status;
}
