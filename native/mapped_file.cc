#include "mapped_file.h"

#include <uv.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>
#include <system_error>

#ifndef _WIN32
#include <sys/mman.h>
#endif

namespace adtopic {
namespace {

#ifdef _WIN32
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
void* MapFile(int descriptor, size_t size) {
  return MapView(uv_get_osfhandle(descriptor), size, PAGE_READONLY, FILE_MAP_READ);
}
void Seal(void* data, size_t size) {
  DWORD before;
  VirtualProtect(data, size, PAGE_READONLY, &before);
}
// Unlocking pages that were never locked takes them out of the working set.
void Discard(void* data, size_t size) { VirtualUnlock(data, size); }
void Unmap(void* data, size_t) { UnmapViewOfFile(data); }
#else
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
void* MapFile(int descriptor, size_t size) {
  return Checked(mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0));
}
void Seal(void* data, size_t size) { mprotect(data, size, PROT_READ); }
void Discard(void* data, size_t size) {
  mmap(data, size, PROT_READ, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}
void Unmap(void* data, size_t size) { munmap(data, size); }
#endif

void ReadWhole(int descriptor, std::byte* data, size_t size) {
  constexpr size_t kLargestRead = size_t{1} << 30;
  for (size_t done = 0; done < size;) {
    const auto length = static_cast<unsigned>(std::min(size - done, kLargestRead));
    const uv_buf_t buffer = uv_buf_init(reinterpret_cast<char*>(data + done), length);
    uv_fs_t request;
    const int read =
        uv_fs_read(nullptr, &request, descriptor, &buffer, 1, static_cast<int64_t>(done), nullptr);
    uv_fs_req_cleanup(&request);
    if (read < 0) throw std::runtime_error(uv_strerror(read));
    // The file shrank under us. The rest stays blank, for the checksums to reject.
    if (read == 0) return;
    done += read;
  }
}

uint64_t SizeOf(int descriptor) {
  uv_fs_t request;
  const int status = uv_fs_fstat(nullptr, &request, descriptor, nullptr);
  const uint64_t size = request.statbuf.st_size;
  uv_fs_req_cleanup(&request);
  if (status < 0) throw std::runtime_error(uv_strerror(status));
  return size;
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

std::shared_ptr<MappedFile> MappedFile::Snapshot(int descriptor, size_t size) {
  auto file = Register(MapBlank(size), size);
  ReadWhole(descriptor, file->data_, size);
  Seal(file->data_, size);
  return file;
}

std::shared_ptr<MappedFile> MappedFile::InPlace(int descriptor, size_t size) {
  // Reading a page past the file's end would kill the process.
  if (size > SizeOf(descriptor)) throw std::invalid_argument("the file is shorter than its mapping");
  return Register(MapFile(descriptor, size), size);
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
