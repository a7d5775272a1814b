/* A builtin's mangled name and its type depend on the Clang that declared it, and SPIR numbers the
 * address spaces otherwise. So a declaration finds its function in ROCm's library by what the two
 * names mean, and its calls get that function's pointer types. */
#include "ir/builtins.h"
#include "targets/amdgpu/amdgpu.h"

#include <string.h>

#define MEANING "clpipe-builtin"

/* Such as "fract(float, float AS5*)": every pointer has AMD's space, and no other qualifier. */
static void describe(const char *mangled, bool is_spir, clp_buf *out)
{
    static const unsigned from_spir[] = {[IR_PRIVATE] = AMDGPU_PRIVATE,
                                         [IR_GLOBAL] = IR_GLOBAL,
                                         [IR_CONSTANT] = AMDGPU_CONSTANT,
                                         [IR_LOCAL] = IR_LOCAL,
                                         [IR_GENERIC] = AMDGPU_GENERIC};
    clp_buf text = {0};
    seam_demangle(mangled, ir_writer(&text));
    unsigned space = 0;
    for (const char *at = clp_buf_str(&text), *rest; *at; at = rest) {
        if ((rest = clp_after(at, " const")) || (rest = clp_after(at, " volatile")))
            continue;
        if ((rest = clp_after(at, " AS")) && *rest) {
            space = (unsigned)(*rest++ - '0');
            continue;
        }
        if (*at == '*') {
            clp_buf_printf(out, " AS%u",
                           is_spir && space < CLP_COUNT(from_spir) ? from_spir[space] : space);
            space = 0;
        }
        clp_buf_putc(out, *at);
        rest = at + 1;
    }
    clp_buf_free(&text);
}

static bool is_builtin(LLVMValueRef function)
{
    return LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function) &&
           builtin_is_known(ir_name(function)) && LLVMGetFirstUse(function);
}

void amdgpu_note_spir_builtins(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        if (!is_builtin(function))
            continue;
        clp_buf meaning = {0};
        describe(ir_name(function), true, &meaning);
        LLVMAddTargetDependentFunctionAttr(function, MEANING, meaning.data);
        clp_buf_free(&meaning);
    }
}

static bool means(LLVMValueRef function, clp_span wanted)
{
    clp_buf meaning = {0};
    describe(ir_name(function), false, &meaning);
    bool is_same = clp_span_is(wanted, meaning.data);
    clp_buf_free(&meaning);
    return is_same && !LLVMIsDeclaration(function);
}

static LLVMValueRef find_function(LLVMValueRef declaration, LLVMModuleRef library)
{
    const char *name = ir_name(declaration);
    clp_buf own = {0};
    clp_span wanted = ir_text_attribute(declaration, MEANING), base = mangled_base_name(name);
    if (!wanted.size) {
        describe(name, false, &own);
        wanted = clp_buf_span(&own);
    }
    LLVMValueRef found = LLVMGetNamedFunction(library, name);
    if (found && !means(found, wanted))
        found = NULL;
    size_t start = base.size ? (size_t)(base.data - name) + base.size : 0;
    for (LLVMValueRef f = LLVMGetFirstFunction(library); start && !found && f;
         f = LLVMGetNextFunction(f))
        if (!strncmp(ir_name(f), name, start) && means(f, wanted))
            found = f;
    clp_buf_free(&own);
    return found;
}

static bool converts(LLVMTypeRef from, LLVMTypeRef to)
{
    return from == to || (ir_is_pointer(from) && ir_is_pointer(to));
}

static bool can_stand_for(LLVMValueRef found, LLVMValueRef declaration)
{
    bool ok = LLVMCountParams(found) == LLVMCountParams(declaration) &&
              converts(LLVMGetReturnType(LLVMGlobalGetValueType(found)),
                       LLVMGetReturnType(LLVMGlobalGetValueType(declaration)));
    for (unsigned i = 0; ok && i < LLVMCountParams(found); i++)
        ok = converts(LLVMTypeOf(LLVMGetParam(declaration, i)), LLVMTypeOf(LLVMGetParam(found, i)));
    return ok;
}

static LLVMValueRef convert(LLVMBuilderRef b, LLVMValueRef value, LLVMTypeRef type)
{
    return LLVMTypeOf(value) == type ? value : LLVMBuildAddrSpaceCast(b, value, type, "");
}

static void redirect(LLVMValueRef call, LLVMValueRef function)
{
    LLVMBuilderRef b = ir_before(call);
    ir_values args = {0};
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        ir_push(&args, convert(b, LLVMGetOperand(call, i), LLVMTypeOf(LLVMGetParam(function, i))));
    LLVMValueRef made = LLVMBuildCall2(b, LLVMGlobalGetValueType(function), function, args.items,
                                       (unsigned)args.count, "");
    seam_copy_flags(made, call);
    ir_replace(call, convert(b, made, LLVMTypeOf(call)));
    ir_values_free(&args);
}

static void bind(LLVMValueRef declaration, LLVMValueRef found)
{
    LLVMModuleRef module = LLVMGetGlobalParent(declaration);
    LLVMValueRef function = LLVMGetNamedFunction(module, ir_name(found));
    LLVMTypeRef type = LLVMGlobalGetValueType(found);
    if (!function)
        function = LLVMAddFunction(module, ir_name(found), type);
    if (LLVMGlobalGetValueType(declaration) == type)
        LLVMReplaceAllUsesWith(declaration, function);
    ir_values calls = ir_calls_of(declaration);
    for (size_t i = 0; i < calls.count; i++)
        redirect(calls.items[i], function);
    ir_values_free(&calls);
}

/* One declaration's new name may be another's old one, so all step aside first. One that finds
 * nothing stays aside, where the linker cannot give it a function of another meaning. */
void amdgpu_bind_builtins(LLVMModuleRef module, LLVMModuleRef library)
{
    ir_values pairs = {0};
    FOR_FUNCTIONS (function, module)
        if (is_builtin(function)) {
            LLVMValueRef found = find_function(function, library);
            ir_push(&pairs, function);
            ir_push(&pairs, found && can_stand_for(found, function) ? found : NULL);
        }
    for (size_t i = 0; i < pairs.count; i += 2) {
        clp_buf aside = {0};
        clp_buf_printf(&aside, "%s.unbound", ir_name(pairs.items[i]));
        if (LLVMGetNamedFunction(library, ir_name(pairs.items[i])))
            ir_set_name(pairs.items[i], aside.data);
        clp_buf_free(&aside);
    }
    for (size_t i = 0; i < pairs.count; i += 2)
        if (pairs.items[i + 1])
            bind(pairs.items[i], pairs.items[i + 1]);
    ir_values_free(&pairs);
}
