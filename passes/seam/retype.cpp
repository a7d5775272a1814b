#include "seam/retype.h"

#include "seam/retype.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace
{

/* A value cannot change its type. So each function, variable and alias gets a *successor* of the
 * new type, its contents move there and are mapped by LLVM's ValueMapper, and the old one is
 * deleted. The ValueMapper calls remapType for each type, and materialize for each value that it
 * lacks. */
class TypeMapper : public ValueMapTypeRemapper, public ValueMaterializer
{
public:
    /* `genericMembers` is as in seam_space_map. */
    TypeMapper(Module &module, seam::TypeChoice choose, unsigned genericMembers)
        : module(module), choose(choose), genericMembers(genericMembers)
    {
    }

    void run()
    {
        std::vector<GlobalValue *> olds;
        for (GlobalValue &old : module.global_values())
            olds.push_back(&old);
        for (GlobalValue *old : olds)
            values[old] = successorOf(*old);
        for (GlobalValue *old : olds)
            moveContents(*old, cast<GlobalValue>(*values[old]));
        eraseOlds(olds);
        renameIntrinsics();
    }

    Type *remapType(Type *type) override
    {
        Type *known = types.lookup(type);
        if (known)
            return known;
        Type *made = makeType(type);
        types[type] = made;
        return made;
    }

    /* Maps the constants that the ValueMapper would get wrong. Null leaves a value to it. */
    Value *materialize(Value *value) override
    {
        auto *constant = dyn_cast<ConstantData>(value);
        if (constant && constant->isNullValue()) /* a pointer may become a type of another kind */
            return Constant::getNullValue(remapType(constant->getType()));
        if (genericMembers && isa<ConstantStruct, ConstantArray>(value))
            return mappedAggregate(*llvm::cast<ConstantAggregate>(value));
        /* A constant cast between two spaces that have become one. */
        auto *cast = dyn_cast<ConstantExpr>(value);
        if (!cast || cast->getOpcode() != Instruction::AddrSpaceCast ||
            remapType(cast->getType()) != remapType(cast->getOperand(0)->getType()))
            return nullptr;
        return mapped(cast->getOperand(0));
    }

private:
    Constant *mapped(Constant *constant) { return MapValue(constant, values, FLAGS, this, this); }

    void eraseOlds(const std::vector<GlobalValue *> &olds)
    {
        std::vector<std::pair<GlobalValue *, Value *>> successors;
        for (GlobalValue *old : olds)
            successors.emplace_back(old, values[old]);
        values.clear();
        /* Metadata can follow a global only to a successor of the same type. */
        for (const auto &[old, made] : successors)
            if (old->getType() == made->getType())
                ValueAsMetadata::handleRAUW(old, made);
        for (GlobalValue *old : olds)
            old->dropAllReferences();
        for (GlobalValue *old : olds) {
            old->removeDeadConstantUsers();
            old->eraseFromParent();
        }
    }

    /* An intrinsic's name spells its types, as in llvm.memcpy.p1.p0.i64. */
    void renameIntrinsics()
    {
        for (Function &function : make_early_inc_range(module))
            if (auto renamed = Intrinsic::remangleIntrinsicFunction(&function)) {
                function.replaceAllUsesWith(*renamed);
                function.eraseFromParent();
            }
    }

    /* The new type of a member of a struct or an array. */
    Type *memberType(Type *type)
    {
        constexpr unsigned MASK_BITS = 32, GENERIC_SPACE = 0;
        if (type->isPointerTy()) {
            const unsigned space = type->getPointerAddressSpace();
            if (space < MASK_BITS && (genericMembers & (1U << space)))
                return PointerType::get(type->getContext(), GENERIC_SPACE);
        }
        return remapType(type);
    }

    /* A null member must have the type that its aggregate gives it. */
    Constant *mappedAggregate(ConstantAggregate &old)
    {
        SmallVector<Constant *> parts;
        for (Value *operand : old.operands()) {
            auto *part = cast<Constant>(operand);
            if (part->isNullValue() || isa<UndefValue>(part))
                parts.push_back(Constant::getNullValue(memberType(part->getType())));
            else
                parts.push_back(mapped(part));
        }
        Type *type = remapType(old.getType());
        if (auto *record = dyn_cast<StructType>(type))
            return ConstantStruct::get(record, parts);
        return ConstantArray::get(cast<ArrayType>(type), parts);
    }

    Type *makeType(Type *type)
    {
        LLVMContext &context = type->getContext();
        if (Type *chosen = choose(type))
            return chosen;
        SmallVector<Type *> parts;
        for (Type *part : type->subtypes())
            parts.push_back(type->isAggregateType() ? memberType(part) : remapType(part));
        if (type->subtypes().equals(parts))
            return type;
        if (const auto *function = dyn_cast<FunctionType>(type))
            return FunctionType::get(parts[0], ArrayRef<Type *>(parts).drop_front(),
                                     function->isVarArg());
        if (const auto *record = dyn_cast<StructType>(type))
            return StructType::get(context, parts, record->isPacked());
        if (const auto *vector = dyn_cast<VectorType>(type))
            return VectorType::get(parts[0], vector->getElementCount());
        return ArrayType::get(parts[0], type->getArrayNumElements());
    }

    /* Makes an empty global of the new type, which takes the name of `old`. */
    GlobalValue *successorOf(GlobalValue &old)
    {
        Type *type = remapType(old.getValueType());
        const unsigned space = remapType(old.getType())->getPointerAddressSpace();
        GlobalValue *made = nullptr;
        if (const auto *function = dyn_cast<Function>(&old)) {
            auto *next = Function::Create(cast<FunctionType>(type), old.getLinkage(), "", module);
            next->copyAttributesFrom(function);
            next->copyMetadata(function, 0);
            made = next;
        } else if (const auto *variable = dyn_cast<GlobalVariable>(&old)) {
            auto *next = new GlobalVariable(module, type, variable->isConstant(), old.getLinkage(),
                                            nullptr, "", nullptr, old.getThreadLocalMode(), space);
            next->copyAttributesFrom(variable);
            made = next;
        } else {
            made = GlobalAlias::create(type, space, old.getLinkage(), "", &module);
        }
        /* Only setName notices that a function is an intrinsic. */
        const std::string name = old.getName().str();
        old.setName("");
        made->setName(name);
        return made;
    }

    void moveContents(GlobalValue &old, GlobalValue &made)
    {
        if (auto *function = dyn_cast<Function>(&old))
            moveBody(*function, cast<Function>(made));
        else if (auto *alias = dyn_cast<GlobalAlias>(&old))
            cast<GlobalAlias>(made).setAliasee(mapped(alias->getAliasee()));
        else if (!old.isDeclaration())
            cast<GlobalVariable>(made).setInitializer(
                mapped(cast<GlobalVariable>(old).getInitializer()));
    }

    /* Also maps the types that the attributes byval and sret hold. */
    void mapParameters(Function &old, Function &made)
    {
        for (Argument &param : old.args()) {
            values[&param] = made.getArg(param.getArgNo());
            made.getArg(param.getArgNo())->takeName(&param);
            for (const auto kind : {Attribute::ByVal, Attribute::StructRet})
                if (param.hasAttribute(kind))
                    made.addParamAttr(
                        param.getArgNo(),
                        Attribute::get(made.getContext(), kind,
                                       remapType(param.getAttribute(kind).getValueAsType())));
        }
    }

    void moveBody(Function &old, Function &made)
    {
        mapParameters(old, made);
        for (BasicBlock &block : make_early_inc_range(old)) {
            block.removeFromParent();
            block.insertInto(&made);
        }
        for (Instruction &instruction : instructions(made))
            RemapInstruction(&instruction, values, FLAGS, this, this);
        /* A getelementptr may end at a member, whose type memberType has chosen. */
        for (Instruction &instruction : instructions(made))
            if (auto *step = dyn_cast<GetElementPtrInst>(&instruction))
                step->setResultElementType(GetElementPtrInst::getIndexedType(
                    step->getSourceElementType(), SmallVector<Value *>(step->indices())));
        /* A cast between two spaces that have become one is no longer valid. */
        for (Instruction &cast : make_early_inc_range(instructions(made)))
            if (isa<AddrSpaceCastInst>(cast) && cast.getType() == cast.getOperand(0)->getType()) {
                cast.replaceAllUsesWith(cast.getOperand(0));
                cast.eraseFromParent();
            }
    }

    static constexpr auto FLAGS = RemapFlags(RF_NoModuleLevelChanges + RF_IgnoreMissingLocals);
    Module &module;
    seam::TypeChoice choose;
    unsigned genericMembers;
    ValueToValueMapTy values;
    DenseMap<Type *, Type *> types;
};

/* The new type of a pointer or a handle. Null for any other type. */
Type *pointerInNewSpace(Type *type, const seam_space_map &map)
{
    LLVMContext &context = type->getContext();
    if (type->isPointerTy()) {
        const unsigned old = type->getPointerAddressSpace();
        return PointerType::get(context, old < map.space_count ? map.spaces[old] : old);
    }
#if LLVM_VERSION_MAJOR >= 17
    if (const auto *handle = dyn_cast<TargetExtType>(type)) {
        if (handle->getName() == "spirv.Event")
            return PointerType::get(context, map.event_space);
        const bool isSampler = handle->getName() == "spirv.Sampler";
        return PointerType::get(context, isSampler ? map.sampler_space : map.image_space);
    }
#endif
    return nullptr;
}

} // namespace

void seam::replaceTypes(Module &module, TypeChoice choose)
{
    TypeMapper(module, choose, 0).run();
}

LLVMModuleRef seam_with_opaque_pointers(LLVMModuleRef module)
{
#if LLVM_VERSION_MAJOR < 17
    /* Only the bitcode reader can make that change. */
    SmallString<0> bytes;
    raw_svector_ostream stream(bytes);
    WriteBitcodeToFile(*unwrap(module), stream);
    LLVMContextRef old = LLVMGetModuleContext(module);
    LLVMContextRef context = seam_new_context(/*opaque_pointers=*/true);
    LLVMContextSetDiagnosticHandler(context, LLVMContextGetDiagnosticHandler(old),
                                    LLVMContextGetDiagnosticContext(old));
    const MemoryBufferRef buffer(bytes, unwrap(module)->getModuleIdentifier());
    return wrap(cantFail(parseBitcodeFile(buffer, *unwrap(context))).release());
#else
    return module;
#endif
}

void seam_map_spaces(LLVMModuleRef module, const seam_space_map *map)
{
    auto choose = [map](Type *type) { return pointerInNewSpace(type, *map); };
    TypeMapper(*unwrap(module), choose, map->generic_members).run();
}

LLVMValueRef seam_succeed_function(LLVMValueRef function, LLVMTypeRef type)
{
    Function *old = unwrap<Function>(function);
    Function *made = Function::Create(unwrap<FunctionType>(type), old->getLinkage());
    old->getParent()->getFunctionList().insert(old->getIterator(), made);
    made->copyAttributesFrom(old);
    made->copyMetadata(old, 0);
    made->takeName(old);
    for (Argument &param : made->args())
        param.takeName(old->getArg(param.getArgNo()));
    return wrap(made);
}
