/* The file system that Clang reads through. It asks the caller for the text of every file, so that
 * C code decodes each file, knows which were read, and can supply some that are on no disk. */
#ifndef SEAM_CALLER_FILES_HPP
#define SEAM_CALLER_FILES_HPP

#include "seam/frontend.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace seam
{

/* An open file whose text is in the caller's memory. */
class TextFile : public llvm::vfs::File
{
public:
    TextFile(llvm::vfs::Status info, llvm::StringRef text) : info(std::move(info)), text(text) {}
    llvm::ErrorOr<llvm::vfs::Status> status() override { return info; }
    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &name, int64_t,
                                                                 bool, bool) override
    {
        return llvm::MemoryBuffer::getMemBuffer(text, name.str());
    }
    std::error_code close() override { return {}; }

private:
    llvm::vfs::Status info;
    llvm::StringRef text;
};

/* The real folders, with every file's text supplied by the caller. */
class CallerFiles : public llvm::vfs::ProxyFileSystem
{
public:
    explicit CallerFiles(const seam_frontend &frontend)
        : ProxyFileSystem(llvm::vfs::getRealFileSystem()), frontend(frontend)
    {
    }

    llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override
    {
        auto real = ProxyFileSystem::status(path);
        if (real && real->isDirectory())
            return real;
        auto file = openFileForRead(path);
        if (!file)
            return file.getError();
        return (*file)->status();
    }

    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
    openFileForRead(const llvm::Twine &path) override
    {
        const char *text = nullptr;
        size_t size = 0;
        if (!frontend.read_file(frontend.user, path.str().c_str(), &text, &size))
            return std::make_error_code(std::errc::no_such_file_or_directory);
        /* The real identity lets #pragma once know a file that two paths lead to. */
        auto real = ProxyFileSystem::status(path);
        const auto identity = real ? real->getUniqueID() : llvm::vfs::getNextVirtualUniqueID();
        llvm::vfs::Status info(path, identity, /*MTime=*/{}, /*User=*/0, /*Group=*/0, size,
                               llvm::sys::fs::file_type::regular_file, llvm::sys::fs::all_read);
        return std::make_unique<TextFile>(info, llvm::StringRef(text, size));
    }

private:
    const seam_frontend &frontend;
};

} // namespace seam

#endif
