#include "seam/handles.h"

#include "seam/parameters.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

LLVMTypeRef seam_handle_type(LLVMContextRef context, const seam_handle *handle)
{
#if LLVM_VERSION_MAJOR >= 17
    constexpr unsigned SAMPLING_UNKNOWN = 0, FORMAT_UNKNOWN = 0;
    SmallVector<Type *> types;
    SmallVector<unsigned> numbers;
    if (handle->is_image) {
        types.push_back(Type::getVoidTy(*unwrap(context)));
        numbers = {handle->dimensions,      handle->is_depth, handle->is_array,
                   handle->is_multisampled, SAMPLING_UNKNOWN, FORMAT_UNKNOWN};
    }
    if (handle->has_access)
        numbers.push_back(handle->access);
    return wrap(TargetExtType::get(*unwrap(context), handle->spirv_name, types, numbers));
#else
    StructType *pointee = StructType::getTypeByName(*unwrap(context), handle->struct_name);
    if (!pointee)
        pointee = StructType::create(*unwrap(context), handle->struct_name);
    return wrap(pointee->getPointerTo(handle->space));
#endif
}

bool seam_has_target_types(void)
{
    return LLVM_VERSION_MAJOR >= 17;
}

bool seam_is_target_type([[maybe_unused]] LLVMTypeRef type)
{
#if LLVM_VERSION_MAJOR >= 17
    return isa<TargetExtType>(unwrap(type));
#else
    return false;
#endif
}

void seam_change_type(LLVMValueRef value, LLVMTypeRef type)
{
    unwrap(value)->mutateType(unwrap(type));
    /* Metadata such as !range and !nonnull holds only for numbers or for pointers. */
    if (auto *instruction = dyn_cast<Instruction>(unwrap(value)))
        instruction->dropUnknownNonDebugMetadata();
}

void seam_change_storage_type(LLVMValueRef instruction, LLVMTypeRef type)
{
    Type *pointee = unwrap(type);
    if (auto *variable = dyn_cast<AllocaInst>(unwrap(instruction))) {
        const DataLayout &layout = variable->getModule()->getDataLayout();
        variable->setAllocatedType(pointee);
        variable->setAlignment(std::max(variable->getAlign(), layout.getABITypeAlign(pointee)));
    } else {
        auto *step = unwrap<GetElementPtrInst>(instruction);
        step->setSourceElementType(pointee);
        pointee = GetElementPtrInst::getIndexedType(pointee, SmallVector<Value *>(step->indices()));
        step->setResultElementType(pointee);
    }
    const unsigned space = unwrap(instruction)->getType()->getPointerAddressSpace();
    unwrap(instruction)->mutateType(unwrap(LLVMPointerType(wrap(pointee), space)));
}

void seam_refit_call(LLVMValueRef call, LLVMValueRef function)
{
    CallInst &site = *unwrap<CallInst>(call);
    FunctionType *old = site.getFunctionType();
    SmallVector<Type *> params;
    for (unsigned i = 0; i < old->getNumParams(); i++)
        params.push_back(site.getArgOperand(i)->getType());
    FunctionType *type = FunctionType::get(site.getType(), params, old->isVarArg());
    site.setAttributes(seam::stillFitting(site.getAttributes(), old, type));
    Function *callee = unwrap<Function>(function);
    Type *pointer = unwrap(LLVMPointerType(wrap(type), callee->getAddressSpace()));
    site.setCalledFunction(type, ConstantExpr::getPointerCast(callee, pointer));
}
