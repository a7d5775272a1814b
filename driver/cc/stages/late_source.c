#include "cc/stages/late_source.h"

#include "cc/stages/late.h"

#include "cc/stages/frontend.h"
#include "ir/builtins.h"
#include "link/spec_constants.h"

#define NO_CONSTANTS ((clp_late_mask)0)
#define ALL_CONSTANTS (~NO_CONSTANTS)

static const clp_late_set *set_of(const unit *u)
{
    return &u->options->code.source.late;
}

/* An image holds a constant in 64 bits if its type needs them, and otherwise in 32. */
static bool is_wide(const clp_late *late)
{
    return late->type->size == sizeof(uint64_t);
}

/* The name of the function that stands for the constant, followed by `ending`. */
static clp_buf function_of(const clp_late *late, const char *ending)
{
    clp_buf name = {0};
    clp_buf_printf(&name, "__late_%.*s%s", (int)late->name.size, late->name.data, ending);
    return name;
}

/* Writes a plain constant with which the program is likely to compile: an integer's default unless
 * that is 0, and otherwise 4, which also serves as the length of a vector. */
static void write_stand_in(const clp_late *late, clp_buf *out)
{
    bool is_real = late->type->kind == 'f';
    if (!is_real && late->bits)
        clp_scalar_format(late->type, &late->bits, out);
    else if (is_real && late->type->size != sizeof(float)) /* a device may lack this type */
        clp_buf_printf(out, "((%s)4)", late->type->name);
    else
        clp_buf_puts(out, "4");
}

static void define_macro(const clp_late *late, bool is_plain, clp_buf *out)
{
    clp_buf function = function_of(late, ""), call = function_of(late, "()");
    clp_buf_puts(out, "#ifdef __cplusplus\nextern \"C\"\n#endif\n");
    clp_buf_printf(out, "%s %s(void) __attribute__((const));\n", is_wide(late) ? "ulong" : "uint",
                   function.data);
    clp_buf_printf(out, "#define %.*s ", (int)late->name.size, late->name.data);
    if (is_plain)
        write_stand_in(late, out);
    else
        clp_late_spell(late, call.data, out);
    clp_buf_putc(out, '\n');
    clp_buf_free(&function);
    clp_buf_free(&call);
}

/* The macros in `plain` are defined as plain constants, and the others as calls. */
static clp_buf definitions_of(const clp_late_set *set, clp_late_mask plain)
{
    clp_buf text = {0};
    for (size_t i = 0; i < set->count; i++)
        define_macro(&set->items[i], plain & clp_late_mask_of(i), &text);
    return text;
}

clp_buf late_definitions(const unit *u)
{
    return definitions_of(set_of(u), NO_CONSTANTS);
}

/* With any macro in `plain`, the compile is a silent trial. */
static exit_status compile(unit *u, const char *path, clp_late_mask plain, LLVMModuleRef *module)
{
    clp_buf definitions = definitions_of(set_of(u), plain);
    frontend_request request = {
        .path = path, .definitions = clp_buf_str(&definitions), .is_trial = plain != NO_CONSTANTS};
    exit_status status = frontend_compile(u, request, module);
    clp_buf_free(&definitions);
    return status;
}

static bool compiles_with_plain(unit *u, const char *path, clp_late_mask plain)
{
    LLVMModuleRef module = NULL;
    return compile(u, path, plain, &module) == STATUS_DONE;
}

static exit_status refuse(const char *path, const clp_late *late)
{
    int length = (int)late->name.size;
    return fail(
        STATUS_BAD_INPUT,
        "%s needs the value of %.*s to be compiled, as #if, an array's size or an attribute "
        "does, so it cannot be --late; give --variant=-D%.*s=VALUE for each value",
        path, length, late->name.data, length, late->name.data);
}

/* Clang's errors do not name the macro that caused them, so trials find it. A constant is to blame
 * if the program compiles with all of them plain, and fails when just that one is late. */
static void blame(unit *u, const char *path)
{
    const clp_late_set *set = set_of(u);
    bool compiles_without_late = compiles_with_plain(u, path, ALL_CONSTANTS);
    for (size_t i = 0; i < set->count; i++) {
        const clp_late *late = &set->items[i];
        if (!compiles_without_late)
            inform("if an error is about a use of %.*s that needs its value now, replace --late "
                   "with --variant",
                   (int)late->name.size, late->name.data);
        else if (!compiles_with_plain(u, path, ALL_CONSTANTS & ~clp_late_mask_of(i)))
            refuse(path, late);
    }
}

static bool is_in_string(LLVMModuleRef module, const char *text)
{
    FOR_GLOBALS (global, module) {
        LLVMValueRef value = LLVMGetInitializer(global);
        if (!value || !LLVMIsAConstantDataArray(value) || !LLVMIsConstantString(value))
            continue;
        clp_span string;
        string.data = LLVMGetAsString(value, &string.size);
        if (clp_span_find(string, text))
            return true;
    }
    return false;
}

/* The # operator needs a macro's value too, but Clang has no complaint about it: the string just
 * holds the text of our call. Returns the last constant that was quoted in this way, or NULL. */
static const clp_late *find_quoted(const clp_late_set *set, LLVMModuleRef module)
{
    const clp_late *quoted = NULL;
    for (size_t i = 0; i < set->count; i++) {
        clp_buf call = function_of(&set->items[i], "()");
        if (is_in_string(module, call.data))
            quoted = &set->items[i];
        clp_buf_free(&call);
    }
    return quoted;
}

static void replace_calls(LLVMValueRef function, const spec_constant *constant, bool takes_default)
{
    clp_buf name = {0};
    spec_name(constant, &name);
    ir_values calls = ir_calls_of(function);
    for (size_t i = 0; i < calls.count; i++) {
        LLVMValueRef call = calls.items[i];
        LLVMTypeRef type = LLVMTypeOf(call);
        if (takes_default)
            ir_replace(call, LLVMConstInt(type, constant->bits, false));
        else
            ir_replace(call, builtin_call_mangled(ir_before(call), name.data, type, NULL, 0));
    }
    ir_values_free(&calls);
    clp_buf_free(&name);
}

/* Replaces each call with a specialisation constant, or with the default where the output has no
 * way to name its constants to a loader. */
static void make_constants(const unit *u, LLVMModuleRef module)
{
    const clp_late_set *set = set_of(u);
    late_prepare_input(u, module);
    for (uint32_t i = 0; i < set->count; i++) {
        const clp_late *late = &set->items[i];
        spec_constant constant = {
            .id = CLP_FIRST_LATE_ID + i, .width = is_wide(late) ? 64 : 32, .bits = late->bits};
        clp_buf name = function_of(late, "");
        LLVMValueRef function = LLVMGetNamedFunction(module, name.data);
        if (function)
            replace_calls(function, &constant, late_takes_defaults(u));
        clp_buf_free(&name);
    }
    spec_adopt(module);
}

exit_status late_compile_source(unit *u, const char *path, LLVMModuleRef *module)
{
    exit_status status = compile(u, path, NO_CONSTANTS, module);
    if (!set_of(u)->count)
        return status;
    if (status == STATUS_BAD_INPUT)
        blame(u, path);
    if (status)
        return status;
    const clp_late *quoted = find_quoted(set_of(u), *module);
    if (quoted)
        return refuse(path, quoted);
    make_constants(u, *module);
    return STATUS_DONE;
}
