/* A builtin's mangled name and its type depend on the Clang that declared it, and SPIR numbers the
 * address spaces differently from AMD. So a declaration cannot find its function in ROCm's library
 * by name. It finds it by *meaning*, a text that `describe` makes from each of the two names. Its
 * calls then get that function's name and pointer types. */
#include "ir/builtins.h"
#include "targets/amdgpu/amdgpu.h"

#include <string.h>

/* The attribute in which a builtin from SPIR keeps its meaning, once the module is retargeted. */
#define MEANING "clpipe-builtin"

static unsigned space_from_spir(unsigned space)
{
    switch (space) {
    case IR_PRIVATE:
        return AMDGPU_PRIVATE;
    case IR_CONSTANT:
        return AMDGPU_CONSTANT;
    case IR_GENERIC:
        return AMDGPU_GENERIC;
    default:
        return space;
    }
}

/* Appends the meaning of a mangled name, such as "fract(float, float AS5*)". It is the demangled
 * name, where every pointer has AMD's number for its address space, and no other qualifier. */
static void describe(const char *mangled, bool is_spir, clp_buf *out)
{
    clp_buf text = {0};
    seam_demangle(mangled, ir_writer(&text));
    unsigned space = 0; /* of the next pointer; a name leaves space 0 out */
    const char *at = clp_buf_str(&text);
    while (*at) {
        const char *digit = clp_after(at, " AS");
        if (clp_starts_with(at, " const")) {
            at += strlen(" const");
        } else if (clp_starts_with(at, " volatile")) {
            at += strlen(" volatile");
        } else if (digit && *digit) {
            space = (unsigned)(*digit - '0');
            at = digit + 1;
        } else if (*at == '*') {
            clp_buf_printf(out, " AS%u*", is_spir ? space_from_spir(space) : space);
            space = 0;
            at++;
        } else {
            clp_buf_putc(out, *at);
            at++;
        }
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

/* Whether a function of the library has a body, and the meaning `wanted`. */
static bool means(LLVMValueRef function, clp_span wanted)
{
    clp_buf meaning = {0};
    describe(ir_name(function), false, &meaning);
    bool is_same = clp_span_is(wanted, meaning.data);
    clp_buf_free(&meaning);
    return is_same && !LLVMIsDeclaration(function);
}

/* Tries the library's function of the same name first, and then its other overloads. */
static LLVMValueRef find_by_meaning(LLVMModuleRef library, const char *name, clp_span wanted)
{
    LLVMValueRef namesake = LLVMGetNamedFunction(library, name);
    if (namesake && means(namesake, wanted))
        return namesake;
    clp_span base = mangled_base_name(name);
    if (!base.size)
        return NULL;
    size_t shared = (size_t)(base.data - name) + base.size; /* all overloads start as "_Z5fract" */
    FOR_FUNCTIONS (function, library)
        if (strncmp(ir_name(function), name, shared) == 0 && means(function, wanted))
            return function;
    return NULL;
}

/* Returns the library's function for a declared builtin, or NULL. */
static LLVMValueRef find_function(LLVMValueRef declaration, LLVMModuleRef library)
{
    clp_buf described = {0};
    clp_span wanted = ir_text_attribute(declaration, MEANING);
    if (!wanted.size) {
        describe(ir_name(declaration), false, &described);
        wanted = clp_buf_span(&described);
    }
    LLVMValueRef found = find_by_meaning(library, ir_name(declaration), wanted);
    clp_buf_free(&described);
    return found;
}

static bool converts(LLVMTypeRef from, LLVMTypeRef to)
{
    return from == to || (ir_is_pointer(from) && ir_is_pointer(to));
}

/* Whether the two functions' types differ at most in the address spaces of pointers. */
static bool can_stand_for(LLVMValueRef found, LLVMValueRef declaration)
{
    if (LLVMCountParams(found) != LLVMCountParams(declaration))
        return false;
    for (unsigned i = 0; i < LLVMCountParams(found); i++)
        if (!converts(LLVMTypeOf(LLVMGetParam(declaration, i)), LLVMTypeOf(LLVMGetParam(found, i))))
            return false;
    return converts(LLVMGetReturnType(LLVMGlobalGetValueType(found)),
                    LLVMGetReturnType(LLVMGlobalGetValueType(declaration)));
}

static LLVMValueRef convert(LLVMBuilderRef b, LLVMValueRef value, LLVMTypeRef type)
{
    if (LLVMTypeOf(value) == type)
        return value;
    return LLVMBuildAddrSpaceCast(b, value, type, "");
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

/* Moves the calls of `declaration` to a declaration with the name and the type of `found`. */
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

/* Renames a declaration whose name the library has, so that the linker will not join the two. */
static void step_aside(LLVMValueRef declaration, LLVMModuleRef library)
{
    if (!LLVMGetNamedFunction(library, ir_name(declaration)))
        return;
    clp_buf name = {0};
    clp_buf_printf(&name, "%s.unbound", ir_name(declaration));
    ir_set_name(declaration, name.data);
    clp_buf_free(&name);
}

/* One declaration's new name may be another's old name, so all step aside before any is bound. A
 * declaration that finds nothing stays aside, where the linker cannot give it a function of another
 * meaning. */
void amdgpu_bind_builtins(LLVMModuleRef module, LLVMModuleRef library)
{
    ir_values declarations = {0};
    ir_values matches = {0}; /* for each declaration, the library's function or NULL */
    FOR_FUNCTIONS (function, module) {
        if (!is_builtin(function))
            continue;
        LLVMValueRef found = find_function(function, library);
        ir_push(&declarations, function);
        ir_push(&matches, found && can_stand_for(found, function) ? found : NULL);
    }
    for (size_t i = 0; i < declarations.count; i++)
        step_aside(declarations.items[i], library);
    for (size_t i = 0; i < matches.count; i++)
        if (matches.items[i])
            bind(declarations.items[i], matches.items[i]);
    ir_values_free(&declarations);
    ir_values_free(&matches);
}
