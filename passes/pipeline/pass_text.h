/* The text of --passes, which is in opt's syntax: names between commas, where a name may have
 * <parameters> or a (list) of its own, as in "inline,function(sroa,early-cse<memssa>)". LLVM parses
 * it. These two functions work round the places where that parser would surprise a user. */
#ifndef PASSES_PASS_TEXT_H
#define PASSES_PASS_TEXT_H

#include "base/buffer.h"

/* The length of the first item of `text`: up to a comma outside all brackets, or to the end. */
size_t pass_text_item_length(const char *text);

/* Appends `text`, with loop-mssa(...) around each licm or lnicm that is in no list of loop passes.
 * Among function passes, LLVM 15 would put it in a loop pipeline that lacks MemorySSA, and abort.
 */
void pass_text_wrap_licm(const char *text, clp_buf *out);

#endif
