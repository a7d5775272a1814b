/* On AMD's GPUs, a call of printf appends a record to the driver's buffer: the number of its
 * format, then its values. The driver prints the records. It finds the formats in the code object's
 * metadata, as "NUMBER:COUNT:SIZE:...:TEXT", with a size in bytes for each value:
 *
 *     before:  printf("%d %ld", i, l)
 *     after:   the format "1:2:4:8:%d %ld", and stores of 1, i and l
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

/* The format and the values of one call, as they are gathered. */
typedef struct {
    LLVMValueRef call;
    bool has_bad_string; /* a %s has no literal, or a width above MOST_WIDTH */
    clp_buf text;
    ir_values values;
} record;

static void add_value(record *r, clp_span flags, char letter, LLVMValueRef value)
{
    bool is_long = ir_int_bits(LLVMTypeOf(value)) == 64 && letter != 'p';
    clp_buf_printf(&r->text, "%%%.*s%s%c", (int)flags.size, flags.data, is_long ? "l" : "", letter);
    ir_push(&r->values, value);
}

/* Adds a character that is to be printed as it is. The driver reads escapes in the text, and would
 * take ':', '%' and '\' for syntax. So ':' becomes an octal escape, and the other two become
 * values. */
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

/* Adds the conversion %s. Its string must be a literal, which is padded and cut here as the flags
 * say, and becomes a part of the text. */
static void add_string(record *r, clp_span flags, LLVMValueRef pointer)
{
    long width = strtol(flags.data + strspn(flags.data, "-+ #0"), NULL, 10);
    const char *point = memchr(flags.data, '.', flags.size);
    long precision = point ? strtol(point + 1, NULL, 10) : INT32_MAX;
    if (precision > INT32_MAX)
        precision = INT32_MAX;
    bool pads_right = memchr(flags.data, '-', flags.size) != NULL;

    clp_buf literal = {0}, laid_out = {0};
    bool is_literal = seam_constant_string(pointer, ir_writer(&literal));
    if (!is_literal || width > MOST_WIDTH)
        r->has_bad_string = true;
    if (!r->has_bad_string)
        clp_buf_printf(&laid_out, "%*.*s", (int)(pads_right ? -width : width), (int)precision,
                       clp_buf_str(&literal));
    for (size_t i = 0; i < laid_out.size; i++)
        add_character(r, laid_out.data[i]);
    clp_buf_free(&literal);
    clp_buf_free(&laid_out);
}

static void add_conversion(void *user, clp_span flags, char letter, LLVMValueRef value)
{
    record *r = user;
    if (letter == 's') {
        add_string(r, flags, value);
        return;
    }
    if (ir_is_pointer(LLVMTypeOf(value)))
        value =
            LLVMBuildPtrToInt(ir_before(r->call), value, ir_int_like(LLVMTypeOf(r->call), 64), "");
    add_value(r, flags, letter, value);
}

static unsigned size_of(LLVMValueRef value)
{
    CLP_ASSERT(!ir_is_vector(LLVMTypeOf(value)));
    return ir_scalar_bits(LLVMTypeOf(value)) / 8;
}

/* Adds the record's format to the module's metadata, and returns the format's number. */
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

/* Builds the stores of the format's number and of the values, at `room`. */
static void store_record(LLVMBuilderRef b, const record *r, LLVMValueRef number, LLVMValueRef room)
{
    LLVMBuildStore(b, number, room);
    unsigned offset = WORD_BYTES;
    for (size_t i = 0; i < r->values.count; i++) {
        LLVMValueRef value = r->values.items[i];
        LLVMValueRef store =
            LLVMBuildStore(b, value, ir_address(b, room, offset, LLVMTypeOf(value)));
        LLVMSetAlignment(store, WORD_BYTES);
        offset += size_of(value);
    }
}

/* Replaces the call. The library's __printf_alloc gives room in the buffer, or null when the buffer
 * is full. Then nothing is stored, and printf gives -1 instead of 0. */
static void write_record(const record *r)
{
    LLVMTypeRef word = LLVMTypeOf(r->call);
    LLVMContextRef context = LLVMGetTypeContext(word);
    unsigned size = WORD_BYTES;
    for (size_t i = 0; i < r->values.count; i++)
        size += size_of(r->values.items[i]);
    LLVMValueRef bytes = ir_int(word, size);
    LLVMValueRef number = ir_int(word, add_format(r));

    LLVMBuilderRef b = ir_before(r->call);
    LLVMValueRef room = builtin_call_mangled(
        b, "__printf_alloc", LLVMPointerTypeInContext(context, IR_GLOBAL), &bytes, 1);
    LLVMValueRef is_full = LLVMBuildIsNull(b, room, "");
    LLVMValueRef result = LLVMBuildSExt(b, is_full, word, "");

    LLVMBasicBlockRef before = LLVMGetInstructionParent(r->call);
    LLVMBasicBlockRef after = seam_split_block(r->call);
    LLVMBasicBlockRef stores = LLVMInsertBasicBlockInContext(context, after, "");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMBuildCondBr(ir_at_end(before), is_full, after, stores);
    b = ir_at_end(stores);
    store_record(b, r, number, room);
    LLVMBuildBr(b, after);
    ir_replace(r->call, result);
}

static bool lower_call(LLVMValueRef call, clp_buf *error)
{
    record r = {.call = call};
    bool has_literal_format =
        gpu_read_printf(call, &(printf_reader){&r, add_character, add_conversion});
    bool ok = has_literal_format && !r.has_bad_string;
    if (!ok)
        clp_fail(error,
                 "for AMD, printf's format and strings must each be one string "
                 "literal, with a width of at most %d",
                 MOST_WIDTH);
    else if (r.text.size)
        write_record(&r);
    else /* the driver cannot read an empty text */
        ir_replace(call, LLVMConstNull(LLVMTypeOf(call)));
    clp_buf_free(&r.text);
    ir_values_free(&r.values);
    return ok;
}

bool amdgpu_lower_printf(LLVMModuleRef module, clp_buf *error)
{
    return gpu_lower_printf(module, lower_call, error);
}
