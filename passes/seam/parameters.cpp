#include "seam/parameters.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

static void move_body(Function &from, Function &to)
{
    for (BasicBlock &block : make_early_inc_range(from)) {
        block.removeFromParent();
        block.insertInto(&to);
    }
    for (Argument &parameter : from.args()) {
        parameter.replaceAllUsesWith(to.getArg(parameter.getArgNo()));
        to.getArg(parameter.getArgNo())->takeName(&parameter);
    }
}

static void redirect(CallInst &call, Function &callee, Value *last)
{
    SmallVector<Value *> arguments(call.args());
    arguments.push_back(last);
    CallInst *made = IRBuilder<>(&call).CreateCall(&callee, arguments);
    made->setAttributes(call.getAttributes());
    made->setCallingConv(call.getCallingConv());
    made->copyMetadata(call);
    made->takeName(&call);
    call.replaceAllUsesWith(made);
    call.eraseFromParent();
}

LLVMValueRef seam_add_parameter(LLVMValueRef function, LLVMValueRef constant)
{
    Function &old = *unwrap<Function>(function);
    SmallVector<Type *> types(old.getFunctionType()->param_begin(),
                              old.getFunctionType()->param_end());
    types.push_back(unwrap(constant)->getType());
    Function *made = Function::Create(FunctionType::get(old.getReturnType(), types, false),
                                      old.getLinkage(), old.getAddressSpace());
    old.getParent()->getFunctionList().insert(old.getIterator(), made);
    made->copyAttributesFrom(&old);
    made->copyMetadata(&old, 0);
    made->takeName(&old);
    move_body(old, *made);
    for (User *user : make_early_inc_range(old.users()))
        redirect(*cast<CallInst>(user), *made, unwrap(constant));
    old.eraseFromParent();
    return wrap(made);
}
