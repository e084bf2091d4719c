#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace adtopic {

// A read-only mapping that every thread of the process can share.
//
// JavaScript's views keep the addresses alive until they are collected, which may take long. The memory
// itself is given back as soon as the last user leaves; stale views then read zeros. On Windows the pages
// only leave the working set, and keep their contents.
class MappedFile {
 public:
  // A private copy of the file, which nothing done to the file afterwards can touch; or, in place, the file's
  // own pages, shared with other processes. It takes a path, in UTF-8, because a descriptor from JavaScript
  // need not be one that the addon's C library knows: on Windows it is not.
  static std::shared_ptr<MappedFile> Open(const std::string& path, bool in_place);
  // Becomes one more user of a mapping, or gives null if it has none left.
  static std::shared_ptr<MappedFile> Join(uint32_t id);
  // The mapping that holds this address, or null.
  static std::shared_ptr<MappedFile> Holding(const void* address);

  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  // Call once for each successful Open or Join. The last call releases the pages.
  void Leave();

  uint32_t id() const { return id_; }
  std::byte* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  MappedFile(std::byte* data, size_t size) : data_(data), size_(size) {}
  static std::shared_ptr<MappedFile> Register(void* data, size_t size);

  std::byte* const data_;
  const size_t size_;
  uint32_t id_ = 0;
  size_t users_ = 1;
};

}  // namespace adtopic
