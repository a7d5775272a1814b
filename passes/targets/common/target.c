#include "targets/common/target.h"

#include "base/map.h"

void target_add_image(target_code *code, clp_form form, clp_buf *data, const clp_list *features)
{
    CLP_ASSERT(form < CLP_FORM_COUNT);
    clp_reserve(&code->images, &code->image_capacity, code->image_count + 1, sizeof *code->images);
    target_image *image = &code->images[code->image_count++];
    *image = (target_image){.form = form, .data = *data};
    if (features)
        clp_list_extend(&image->features, features);
    *data = (clp_buf){0};
}

void target_add_figure(target_code *code, const char *kernel, const char *architecture,
                       const char *name, uint64_t value)
{
    clp_reserve(&code->figures, &code->figure_capacity, code->figure_count + 1,
                sizeof *code->figures);
    target_figure *figure = &code->figures[code->figure_count++];
    *figure = (target_figure){.name = name, .value = value};
    clp_buf_puts(&figure->kernel, kernel);
    clp_buf_puts(&figure->architecture, architecture);
}

void target_refuse(target_code *code, clp_form_set forms, const char *format, ...)
{
    FOR_FORMS (form, CLP_ALL_FORMS) {
        if (!(code->forms & forms & CLP_FORM_BIT(form)))
            continue;
        va_list args;
        va_start(args, format);
        clp_buf_vprintf(&code->refusals[form], format, args);
        va_end(args);
    }
    code->forms &= ~forms;
}

target_status target_fail(target_code *code, target_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    clp_buf_vprintf(&code->error, format, args);
    va_end(args);
    return status;
}

void target_check_instructions(target_code *code, clp_form_set forms,
                               const char *(*find_fault)(LLVMValueRef instruction))
{
    FOR_FUNCTIONS (function, code->module)
        FOR_BODY (at, function) {
            if (!(code->forms & forms))
                return;
            const char *fault = find_fault(at);
            if (fault)
                target_refuse(code, forms, "'%s' has %s", ir_name(function), fault);
        }
}

/* The state of a value in the search below. To meet a value that is still on the path is to have
 * gone in a circle. */
enum { ON_PATH, FINISHED };

/* Returns the first fault in `value`, or NULL. It follows a constant into its parts, and a variable
 * into its initialiser. */
static const char *fault_in(LLVMValueRef value, const char *(*find_fault)(LLVMValueRef),
                            clp_map *states)
{
    size_t state;
    if (clp_map_get(states, value, &state))
        return state == ON_PATH ? "addresses that lead back to it in its initialiser" : NULL;
    const char *found = NULL;
    if (find_fault)
        found = find_fault(value);
    if (found || !LLVMGetNumOperands(value) || LLVMIsAFunction(value))
        return found;
    clp_map_put(states, value, ON_PATH);
    for (unsigned i = 0; !found && i < (unsigned)LLVMGetNumOperands(value); i++)
        found = fault_in(LLVMGetOperand(value, i), find_fault, states);
    clp_map_put(states, value, FINISHED);
    return found;
}

void target_check_variables(target_code *code, clp_form_set forms, const char *title,
                            const char *(*find_fault)(LLVMValueRef constant))
{
    clp_map states = {0};
    FOR_GLOBALS (global, code->module) {
        if (!(code->forms & forms) || clp_starts_with(ir_name(global), "llvm."))
            continue;
        const char *fault = fault_in(global, find_fault, &states);
        if (fault)
            target_refuse(
                code, forms,
                "'%s' has %s, which clpipe cannot write as %s; --emit=spir,source can hold it",
                ir_name(global), fault, title);
    }
    clp_map_free(&states);
}
