#include "targets/common/mends.h"

#include "seam/back_end.h"

#include <stdlib.h>

static bool is_wanted(const target_code *code, const named_pass *mend)
{
    return named_pass_is_needed(mend) && !clp_list_has(code->options.disabled, mend->name);
}

bool gpu_run_passes(const target_code *code, const named_pass *mends, clp_buf *error)
{
    for (const named_pass *mend = mends; mend->name; mend++) {
        bool runs_in_gpu_write = mend->precedes || mend->edit;
        if (runs_in_gpu_write || !is_wanted(code, mend))
            continue;
        if (!named_pass_run(mend, code->module, error))
            return false;
    }
    return true;
}

static void edit_assembly(const target_code *code, const named_pass *mends, clp_buf *text)
{
    for (const named_pass *mend = mends; mend->name; mend++) {
        if (!mend->edit || !is_wanted(code, mend))
            continue;
        clp_buf edited = {0};
        mend->edit(clp_buf_str(text), &edited);
        clp_buf_free(text);
        *text = edited;
    }
}

bool gpu_write(const target_code *code, LLVMModuleRef module, LLVMCodeGenFileType type,
               const named_pass *mends, clp_buf *out, clp_buf *error)
{
    CLP_ASSERT(code->machine && out->size == 0);
    size_t rows = 0, count = 0;
    while (mends[rows].name)
        rows++;
    seam_hook *hooks = clp_zalloc(rows, sizeof *hooks);
    for (const named_pass *mend = mends; mend->name; mend++) {
        if (!mend->precedes || !is_wanted(code, mend))
            continue;
        CLP_ASSERT(mend->run_function);
        hooks[count++] = (seam_hook){mend->precedes, mend->run_function};
    }
    bool ok = seam_write_code(code->machine, module, type, hooks, count, ir_writer(out),
                              ir_writer(error));
    free(hooks);
    edit_assembly(code, mends, out);
    return ok;
}

void gpu_veil_operands(LLVMValueRef function, operand_rule *rule, operand_veil *veil)
{
    FOR_BODY (at, function) {
        if (LLVMIsAPHINode(at))
            continue;
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(at); i++)
            if (rule(at, i))
                LLVMSetOperand(at, i, veil(ir_before(at), LLVMGetOperand(at, i)));
    }
}

LLVMValueRef gpu_freeze(LLVMBuilderRef b, LLVMValueRef value)
{
    return LLVMBuildFreeze(b, value, "");
}
