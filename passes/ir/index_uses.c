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

static bool passes_index_on(LLVMValueRef user)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
    return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMSExt ||
           opcode == LLVMZExt || opcode == LLVMPHI || ir_is_24_bit_product(user);
}

bool ir_is_only_index(LLVMValueRef value)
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
            if (!passes_index_on(user) || found.count > MOST_FOLLOWED) {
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
