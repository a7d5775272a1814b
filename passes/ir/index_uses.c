#include "ir/index_uses.h"

#include "base/map.h"
#include "ir/builtin_names.h"

/* A value from which more than this many are computed is taken to be no index. */
enum { MOST_FOLLOWED = 512 };

bool ir_is_24_bit_product(LLVMValueRef instruction)
{
    clp_span name = builtin_called_by(instruction);
    return clp_span_is(name, "mul24") || clp_span_is(name, "mad24");
}

static bool makes_address_of(LLVMValueRef user, LLVMValueRef value)
{
    enum { STORED_DATA = 0 };
    clp_span builtin = builtin_called_by(user);
    if (clp_span_starts(builtin, "vstore"))
        return LLVMGetOperand(user, STORED_DATA) != value;
    return LLVMIsAGetElementPtrInst(user) || clp_span_starts(builtin, "vload");
}

static bool passes_index_on(LLVMValueRef user, bool may_be_unsigned)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
    if (opcode == LLVMZExt)
        return may_be_unsigned;
    return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMSExt ||
           opcode == LLVMPHI || ir_is_24_bit_product(user);
}

static bool leads_only_to_addresses(LLVMValueRef value, bool may_be_unsigned)
{
    ir_values found = {0};
    clp_map is_found = {0};
    bool is_index = true;
    ir_push(&found, value);
    for (size_t i = 0; is_index && i < found.count; i++) {
        FOR_USES (use, found.items[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            size_t place = 0;
            if (makes_address_of(user, found.items[i]) || clp_map_get(&is_found, user, &place))
                continue;
            if (!passes_index_on(user, may_be_unsigned) || found.count > MOST_FOLLOWED) {
                is_index = false;
                break;
            }
            clp_map_put(&is_found, user, found.count);
            ir_push(&found, user);
        }
    }
    ir_values_free(&found);
    clp_map_free(&is_found);
    return is_index;
}

bool ir_is_only_index(LLVMValueRef value)
{
    return leads_only_to_addresses(value, true);
}

bool ir_is_only_signed_index(LLVMValueRef value)
{
    return leads_only_to_addresses(value, false);
}
