// An atomic is not collective, so two are merged. Newer LLVMs merge no call of any builtin, since
// Clang calls them all convergent.
// REQUIRES: llvm15
// RUN: clpipe --strict %s -o k.ll; occurs 1 'call .*atomic_inc' k.ll
kernel void k(global uint *p)
{
    if (p[get_global_id(0)]) { p[1] = 1; atomic_inc(p); } else { p[2]++; atomic_inc(p); }
}
