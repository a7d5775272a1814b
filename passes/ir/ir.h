/* What every pass needs beyond LLVM's C API, which is wordy and leaves out the most common loops,
 * questions and edits. Passes include this header, and it includes the modules:
 *
 *   values.h       a growable list of values
 *   types.h        questions about types, and integer constants
 *   walk.h         loops over a module, and questions about its functions and instructions
 *   attributes.h   attributes of functions, calls and parameters, by name
 *   build.h        building and replacing instructions
 *   edit.h         edits of whole variables, functions and modules
 *
 * What cannot be written with the C API at all is in seam/ir.h. All of this runs in clpipe-cc,
 * which has one thread and exits when memory runs out, so no caller checks an allocation. */
#ifndef PASSES_IR_H
#define PASSES_IR_H

#include "base/strings.h"
#include "ir/attributes.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/types.h"
#include "ir/values.h"
#include "ir/walk.h"
#include "seam/ir.h"

#include <llvm-c/Target.h>

#endif
