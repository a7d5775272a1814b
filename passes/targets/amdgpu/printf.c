/* A call of printf appends a record to the driver's buffer: the number of its format, then its
 * values. The formats are in the code object's metadata, as "NUMBER:COUNT:SIZE:...:TEXT".
 *
 * LLVM has a pass for this, but that of LLVM 15 drops calls without a word when pointers are
 * opaque, as does the printf in ROCm 5's library. */
#include "ir/builtins.h"
#include "ir/metadata.h"
#include "targets/amdgpu/amdgpu.h"

#include <stdlib.h>
#include <string.h>

#define FORMATS "llvm.printf.fmts"

enum { WORD_BYTES = 4, MOST_WIDTH = 4096 };

typedef struct {
    LLVMValueRef call;
    bool has_unknown_string;
    clp_buf text;
    ir_values values;
} record;

static void add_value(record *r, clp_span flags, char letter, LLVMValueRef value)
{
    bool is_long = ir_int_bits(LLVMTypeOf(value)) == 64 && letter != 'p';
    clp_buf_printf(&r->text, "%%%.*s%s%c", (int)flags.size, flags.data, is_long ? "l" : "", letter);
    ir_push(&r->values, value);
}

/* What the driver's reader would take for syntax goes as a value. */
static void add_character(void *user, char c)
{
    static const char controls[] = "\a\b\f\n\r\v", letters[] = "abfnrv";
    record *r = user;
    const char *control = strchr(controls, c);
    if (control)
        clp_buf_printf(&r->text, "\\%c", letters[control - controls]);
    else if (c == ':')
        clp_buf_puts(&r->text, "\\72");
    else if (c == '%' || c == '\\')
        add_value(r, clp_span_of(""), 'c', ir_int(LLVMTypeOf(r->call), c));
    else
        clp_buf_putc(&r->text, c);
}

/* A literal is laid out here, and becomes a part of the text. */
static void add_string(record *r, clp_span flags, LLVMValueRef pointer)
{
    clp_buf literal = {0}, laid_out = {0};
    const char *point = memchr(flags.data, '.', flags.size);
    long width = strtol(flags.data + strspn(flags.data, "-+ #0"), NULL, 10);
    long most = point ? strtol(point + 1, NULL, 10) : INT32_MAX;
    r->has_unknown_string |=
        !seam_constant_string(pointer, ir_writer(&literal)) || width > MOST_WIDTH;
    if (!r->has_unknown_string)
        clp_buf_printf(&laid_out, "%*.*s",
                       (int)(memchr(flags.data, '-', flags.size) ? -width : width),
                       (int)(most < INT32_MAX ? most : INT32_MAX), clp_buf_str(&literal));
    for (size_t i = 0; i < laid_out.size; i++)
        add_character(r, laid_out.data[i]);
    clp_buf_free(&literal);
    clp_buf_free(&laid_out);
}

static void add_conversion(void *user, clp_span flags, char letter, LLVMValueRef value)
{
    record *r = user;
    if (letter == 's')
        add_string(r, flags, value);
    else if (ir_is_pointer(LLVMTypeOf(value)))
        add_value(
            r, flags, letter,
            LLVMBuildPtrToInt(ir_before(r->call), value, ir_int_like(LLVMTypeOf(r->call), 64), ""));
    else
        add_value(r, flags, letter, value);
}

static unsigned size_of(LLVMValueRef value)
{
    return ir_scalar_bits(LLVMTypeOf(value)) / 8;
}

/* Returns its number. */
static unsigned add_format(const record *r)
{
    LLVMModuleRef module = ir_module_of(r->call);
    LLVMContextRef context = LLVMGetModuleContext(module);
    unsigned number = LLVMGetNamedMetadataNumOperands(module, FORMATS) + 1;
    clp_buf line = {0};
    clp_buf_printf(&line, "%u:%zu:", number, r->values.count);
    for (size_t i = 0; i < r->values.count; i++)
        clp_buf_printf(&line, "%u:", size_of(r->values.items[i]));
    clp_buf_puts(&line, clp_buf_str(&r->text));
    LLVMValueRef text = md_string(context, line.data);
    LLVMAddNamedMetadataOperand(module, FORMATS, md_node(context, &text, 1));
    clp_buf_free(&line);
    return number;
}

/* The library gives room in the buffer, or null when that is full. Then printf gives -1. */
static void write_record(const record *r)
{
    LLVMTypeRef word = LLVMTypeOf(r->call);
    LLVMContextRef context = LLVMGetTypeContext(word);
    unsigned at = WORD_BYTES;
    for (size_t i = 0; i < r->values.count; i++)
        at += size_of(r->values.items[i]);
    LLVMValueRef bytes = ir_int(word, at), number = ir_int(word, add_format(r));
    LLVMBuilderRef b = ir_before(r->call);
    LLVMValueRef room = builtin_call_mangled(
        b, "__printf_alloc", LLVMPointerTypeInContext(context, IR_GLOBAL), &bytes, 1);
    LLVMValueRef is_full = LLVMBuildIsNull(b, room, "");
    LLVMValueRef result = LLVMBuildSExt(b, is_full, word, "");
    LLVMBasicBlockRef before = LLVMGetInstructionParent(r->call), after = seam_split_block(r->call);
    LLVMBasicBlockRef stores = LLVMInsertBasicBlockInContext(context, after, "");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMBuildCondBr(ir_at_end(before), is_full, after, stores);
    b = ir_at_end(stores);
    LLVMBuildStore(b, number, room);
    at = WORD_BYTES;
    for (size_t i = 0; i < r->values.count; i++) {
        LLVMValueRef value = r->values.items[i];
        LLVMSetAlignment(LLVMBuildStore(b, value, ir_address(b, room, at, LLVMTypeOf(value))),
                         WORD_BYTES);
        at += size_of(value);
    }
    LLVMBuildBr(b, after);
    ir_replace(r->call, result);
}

static bool lower_call(LLVMValueRef call, clp_buf *error)
{
    record r = {.call = call};
    bool ok = gpu_read_printf(call, &(printf_reader){&r, add_character, add_conversion}) &&
              !r.has_unknown_string;
    if (ok && r.text.size)
        write_record(&r);
    else if (ok) /* the driver's reader cannot take an empty text */
        ir_replace(call, LLVMConstNull(LLVMTypeOf(call)));
    clp_buf_free(&r.text);
    ir_values_free(&r.values);
    return ok || clp_fail(error,
                          "for AMD, printf's format and strings must each be one string "
                          "literal, with a width of at most %d",
                          MOST_WIDTH);
}

bool amdgpu_lower_printf(LLVMModuleRef module, clp_buf *error)
{
    return gpu_lower_printf(module, lower_call, error);
}
