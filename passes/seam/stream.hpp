/* Lets LLVM, which prints to streams, write to a buffer of the C side. */
#ifndef SEAM_STREAM_HPP
#define SEAM_STREAM_HPP

#include "seam/support.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/raw_ostream.h>

namespace seam
{

/* A seam_writer as an LLVM stream. The writer has all the bytes once the stream is destroyed. */
class WriterStream : public llvm::raw_ostream
{
public:
    explicit WriterStream(seam_writer writer) : writer(writer) {}
    ~WriterStream() override { flush(); }

private:
    void write_impl(const char *data, size_t size) override
    {
        writer.write(writer.user, data, size);
        position += size;
    }
    uint64_t current_pos() const override { return position; }

    seam_writer writer;
    uint64_t position = 0;
};

} // namespace seam

#endif
