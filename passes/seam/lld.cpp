#include "seam/lld.h"

#ifdef CLPIPE_HAS_LLD

#include <lld/Common/Driver.h>
#include <lld/Common/ErrorHandler.h>

#include <vector>

LLD_HAS_DRIVER(elf)

/* The linker sets up every back end of LLVM. cmake/Release.cmake sends the calls for those that it
 * leaves out here. */
extern "C" void seam_no_back_end(void) {}

bool seam_has_lld(void)
{
    return true;
}

void seam_run_lld_if_asked(int argc, char **argv)
{
    if (argc < 2 || llvm::StringRef(argv[1]) != "-flavor")
        return;
    const std::vector<const char *> args(argv, argv + argc);
    const lld::DriverDef elf = {lld::Gnu, &lld::elf::link};
    lld::exitLld(lld::lldMain(args, llvm::outs(), llvm::errs(), elf).retCode);
}

#else

bool seam_has_lld(void)
{
    return false;
}

void seam_run_lld_if_asked(int, char **) {}

#endif
