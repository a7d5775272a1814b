#include "cc/stages/late.h"

#include "ir/builtins.h"
#include "link/spec_constants.h"
#include "optimise/new_constants.h"

#include <inttypes.h>

static clp_buf function_of(const clp_late *late)
{
    clp_buf name = {0};
    clp_buf_printf(&name, "__late_%.*s", (int)late->name.size, late->name.data);
    return name;
}

void late_write_prelude(const clp_late_set *set, uint64_t early, clp_buf *out)
{
    for (size_t i = 0; i < set->count; i++) {
        const clp_late *late = &set->items[i];
        clp_buf call = function_of(late);
        clp_buf_printf(out,
                       "#ifdef __cplusplus\nextern \"C\"\n#endif\n%s %s(void) "
                       "__attribute__((const));\n#define %.*s ",
                       late->type->size == 8 ? "ulong" : "uint", call.data, (int)late->name.size,
                       late->name.data);
        clp_buf_puts(&call, "()");
        if (!(early >> i & 1))
            clp_late_spell(late, call.data, out);
        else if (late->type->kind != 'f' && late->bits)
            clp_scalar_format(late->type, &late->bits, out);
        else if (late->type->kind == 'f' && late->type->size != 4) /* which a device may lack */
            clp_buf_printf(out, "((%s)4)", late->type->name);
        else
            clp_buf_puts(out, "4"); /* which also serves as a vector's length */
        clp_buf_putc(out, '\n');
        clp_buf_free(&call);
    }
}

static bool is_in_string(LLVMModuleRef module, const char *text)
{
    FOR_GLOBALS (global, module) {
        LLVMValueRef value = LLVMGetInitializer(global);
        clp_span string;
        if (!value || !LLVMIsAConstantDataArray(value) || !LLVMIsConstantString(value))
            continue;
        string.data = LLVMGetAsString(value, &string.size);
        if (clp_span_find(string, text))
            return true;
    }
    return false;
}

static void replace_calls(LLVMValueRef function, const spec_constant *constant, bool takes_default)
{
    clp_buf name = {0};
    ir_values calls = ir_calls_of(function);
    spec_name(constant, &name);
    for (size_t i = 0; i < calls.count; i++)
        ir_replace(calls.items[i],
                   takes_default ? LLVMConstInt(LLVMTypeOf(calls.items[i]), constant->bits, false)
                                 : builtin_call_mangled(ir_before(calls.items[i]), name.data,
                                                        LLVMTypeOf(calls.items[i]), NULL, 0));
    ir_values_free(&calls);
    clp_buf_free(&name);
}

const clp_late *late_adopt(const clp_late_set *set, bool takes_defaults, LLVMModuleRef module)
{
    const clp_late *quoted = NULL;
    if (set->count)
        pass_expect_constants(module, FLOATS_LOOSE);
    for (uint32_t i = 0; i < set->count; i++) {
        const clp_late *late = &set->items[i];
        clp_buf name = function_of(late);
        LLVMValueRef function = LLVMGetNamedFunction(module, name.data);
        if (function)
            replace_calls(function,
                          &(spec_constant){CLP_FIRST_LATE_ID + i, false,
                                           late->type->size == 8 ? 64 : 32, late->bits},
                          takes_defaults);
        clp_buf_puts(&name, "()");
        quoted = is_in_string(module, name.data) ? late : quoted;
        clp_buf_free(&name);
    }
    if (set->count)
        spec_adopt(module);
    return quoted;
}
