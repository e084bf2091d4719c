#include "mapped_file.h"

#include <algorithm>
#include <limits>
#include <map>
#include <mutex>
#include <stdexcept>
#include <system_error>

// The operating system is called directly: Bun and Deno have only a part of libuv.
#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <filesystem>
#else
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace adtopic {
namespace {

#ifdef _WIN32
using Handle = HANDLE;

void Check(bool succeeded) {
  if (!succeeded) throw std::system_error(GetLastError(), std::system_category());
}
Handle OpenHandle(const std::string& path) {
  const std::filesystem::path wide(std::u8string(path.begin(), path.end()));
  // Shared as Node shares the files that it opens, so that others may rename or delete this one.
  constexpr DWORD kSharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  const Handle file = CreateFileW(wide.c_str(), GENERIC_READ, kSharing, nullptr, OPEN_EXISTING, 0, nullptr);
  Check(file != INVALID_HANDLE_VALUE);
  return file;
}
void Close(Handle file) { CloseHandle(file); }
uint64_t SizeOf(Handle file) {
  LARGE_INTEGER size;
  Check(GetFileSizeEx(file, &size));
  return size.QuadPart;
}
size_t ReadAt(Handle file, std::byte* data, size_t size, size_t offset) {
  OVERLAPPED position{};
  position.Offset = static_cast<DWORD>(offset);
  DWORD read = 0;
  Check(ReadFile(file, data, static_cast<DWORD>(size), &read, &position) ||
        GetLastError() == ERROR_HANDLE_EOF);
  return read;
}
void* MapView(HANDLE file, size_t size, DWORD protection, DWORD access) {
  const HANDLE mapping =
      CreateFileMappingW(file, nullptr, protection, size >> 32, size & 0xffffffff, nullptr);
  void* data = mapping ? MapViewOfFile(mapping, access, 0, 0, size) : nullptr;
  const int error = GetLastError();
  if (mapping) CloseHandle(mapping);
  if (!data) throw std::system_error(error, std::system_category(), "cannot map the file");
  return data;
}
void* MapBlank(size_t size) { return MapView(INVALID_HANDLE_VALUE, size, PAGE_READWRITE, FILE_MAP_WRITE); }
void* MapFile(Handle file, size_t size) { return MapView(file, size, PAGE_READONLY, FILE_MAP_READ); }
void Seal(void* data, size_t size) {
  DWORD before;
  VirtualProtect(data, size, PAGE_READONLY, &before);
}
// Unlocking pages that were never locked takes them out of the working set.
void Discard(void* data, size_t size) { VirtualUnlock(data, size); }
void Unmap(void* data, size_t) { UnmapViewOfFile(data); }
#else
using Handle = int;

void Check(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}
Handle OpenHandle(const std::string& path) {
  const Handle file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  Check(file >= 0);
  return file;
}
void Close(Handle file) { close(file); }
uint64_t SizeOf(Handle file) {
  struct stat status;
  Check(fstat(file, &status) == 0);
  return status.st_size;
}
size_t ReadAt(Handle file, std::byte* data, size_t size, size_t offset) {
  ssize_t read;
  do {
    read = pread(file, data, size, static_cast<off_t>(offset));
  } while (read < 0 && errno == EINTR);
  Check(read >= 0);
  return read;
}
void* Checked(void* data) {
  if (data == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "cannot map the file");
  return data;
}
void* MapBlank(size_t size) {
  void* data = Checked(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
#ifdef __linux__
  // Rows are read at random, so huge pages save a large model many TLB misses. A small one gains nothing, and
  // huge pages are slow to fault in on virtual machines.
  constexpr size_t kMinForHugePages = size_t{128} << 20;
  // MADV_POPULATE_WRITE: one call, not a fault for each page. Linux before 5.14 refuses it, harmlessly.
  constexpr int kPopulateForWriting = 23;
  madvise(data, size, size >= kMinForHugePages ? MADV_HUGEPAGE : kPopulateForWriting);
#endif
  return data;
}
void* MapFile(Handle file, size_t size) {
  return Checked(mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0));
}
void Seal(void* data, size_t size) { mprotect(data, size, PROT_READ); }
void Discard(void* data, size_t size) {
  mmap(data, size, PROT_READ, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}
void Unmap(void* data, size_t size) { munmap(data, size); }
#endif

// Closes a file at the end of the scope.
struct OpenFile {
  const Handle handle;
  ~OpenFile() { Close(handle); }
};

void ReadWhole(Handle file, std::byte* data, size_t size) {
  constexpr size_t kLargestRead = size_t{1} << 30;
  for (size_t done = 0; done < size;) {
    const size_t read = ReadAt(file, data + done, std::min(size - done, kLargestRead), done);
    // The file shrank under us. The rest stays blank, for the checksums to reject.
    if (read == 0) return;
    done += read;
  }
}

struct Registry {
  std::mutex mutex;
  std::map<uint32_t, std::weak_ptr<MappedFile>> files;
  uint32_t last_id = 0;
};

// Never destroyed: worker threads may outlive static destructors.
Registry& registry = *new Registry;

}  // namespace

std::shared_ptr<MappedFile> MappedFile::Register(void* data, size_t size) {
  std::shared_ptr<MappedFile> file(new MappedFile(static_cast<std::byte*>(data), size));
  const std::lock_guard lock(registry.mutex);
  std::erase_if(registry.files, [](const auto& entry) { return entry.second.expired(); });
  file->id_ = ++registry.last_id;
  registry.files[file->id_] = file;
  return file;
}

std::shared_ptr<MappedFile> MappedFile::Open(const std::string& path, bool in_place) {
  const OpenFile source{OpenHandle(path)};
  const uint64_t size = SizeOf(source.handle);
  if (size == 0 || size > std::numeric_limits<uint32_t>::max()) {
    throw std::invalid_argument("the file is empty, or has 4 GiB or more");
  }
  if (in_place) return Register(MapFile(source.handle, size), size);
  auto file = Register(MapBlank(size), size);
  ReadWhole(source.handle, file->data_, size);
  Seal(file->data_, size);
  return file;
}

std::shared_ptr<MappedFile> MappedFile::Join(uint32_t id) {
  const std::lock_guard lock(registry.mutex);
  const auto entry = registry.files.find(id);
  auto file = entry == registry.files.end() ? nullptr : entry->second.lock();
  if (!file || file->users_ == 0) return nullptr;
  file->users_++;
  return file;
}

std::shared_ptr<MappedFile> MappedFile::Holding(const void* address) {
  const std::lock_guard lock(registry.mutex);
  for (const auto& [id, entry] : registry.files) {
    auto file = entry.lock();
    if (file && std::less_equal<>{}(file->data_, address) &&
        std::less<>{}(address, file->data_ + file->size_)) {
      return file;
    }
  }
  return nullptr;
}

void MappedFile::Leave() {
  const std::lock_guard lock(registry.mutex);
  if (--users_ == 0) Discard(data_, size_);
}

MappedFile::~MappedFile() { Unmap(data_, size_); }

}  // namespace adtopic
