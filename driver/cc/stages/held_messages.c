#include "cc/stages/held_messages.h"

#include "common/message.h"
#include "ir/ir.h"

static clp_buf text;
static clp_list errors;

static void hold_error(const char *error)
{
    clp_list_add(&errors, error);
}

void held_collect(seam_frontend *settings)
{
    settings->diagnostics = ir_writer(&text);
    settings->met_error = hold_error;
}

const char *held_first_error(void)
{
    return errors.count ? errors.items[0] : NULL;
}

void held_pass_on(void)
{
    say("%s", clp_buf_str(&text));
    for (size_t i = 0; i < errors.count; i++)
        message_on_error(errors.items[i]);
    held_drop();
}

void held_drop(void)
{
    clp_buf_free(&text);
    clp_list_free(&errors);
}
