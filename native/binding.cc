// What JavaScript sees of the addon; lib/engine/addon.ts has its types.
#include <limits>
#include <optional>

#include "arguments.h"
#include "searcher.h"

namespace adtopic {
namespace {

constexpr size_t kMaxUint32 = std::numeric_limits<uint32_t>::max();

// new Mapping(path, inPlace) maps a file; new Mapping(id) joins another thread's mapping.
class JsMapping : public Napi::ObjectWrap<JsMapping> {
 public:
  static Napi::Function Define(Napi::Env env) {
    return DefineClass(env, "Mapping", {InstanceMethod<&JsMapping::Close>("close")});
  }

  explicit JsMapping(const Napi::CallbackInfo& info) : ObjectWrap(info) {
    auto file = info.Length() == 1 ? MappedFile::Join(static_cast<uint32_t>(ToCount(info[0], kMaxUint32)))
                                   : Map(info);
    Require(file != nullptr, "the mapping is closed");
    user_.reset(new User{file});
    // The buffer's finalizer holds a shared_ptr, so the addresses stay mapped while any view of them lives.
    const auto buffer =
        Napi::ArrayBuffer::New(info.Env(), file->data(), file->size(), [file](Napi::Env, void*) {});
    info.This().As<Napi::Object>().Set("buffer", buffer);
    info.This().As<Napi::Object>().Set("id", file->id());
  }

 private:
  struct User {
    std::shared_ptr<MappedFile> file;
    ~User() { file->Leave(); }
  };

  static std::shared_ptr<MappedFile> Map(const Napi::CallbackInfo& info) {
    Require(info[0].IsString(), "expected a path");
    return MappedFile::Open(info[0].As<Napi::String>(), info[1].ToBoolean());
  }

  void Close(const Napi::CallbackInfo&) { user_.reset(); }

  std::unique_ptr<User> user_;
};

// Buffers are bound once, so that a search passes nothing but numbers.
class JsSearcher : public Napi::ObjectWrap<JsSearcher> {
 public:
  static Napi::Function Define(Napi::Env env) {
    return DefineClass(
        env, "Searcher",
        {InstanceMethod<&JsSearcher::Bind>("bind"), InstanceMethod<&JsSearcher::Search>("search"),
         InstanceMethod<&JsSearcher::Close>("close")});
  }

  explicit JsSearcher(const Napi::CallbackInfo& info) : ObjectWrap(info) {
    const Index index = ToIndex(info[0], index_pins_);
    const std::string name = info[1].ToString();
    const auto& usable = UsableKernels();
    const auto kernels =
        std::find_if(usable.begin(), usable.end(), [&](auto* set) { return name == set->name; });
    Require(kernels != usable.end(), "this processor cannot run those kernels");
    searcher_.emplace(index, **kernels);
  }

 private:
  void Bind(const Napi::CallbackInfo& info) {
    const Napi::Object in = ToObject(info[0]), out = ToObject(info[1]);
    Pins pins;
    const Queries queries{pins.View<const uint32_t>(in, "offsets"), pins.View<const uint32_t>(in, "rows"),
                          pins.View<const float>(in, "weights")};
    const Hits hits{pins.View<uint32_t>(out, "found"), pins.View<uint32_t>(out, "columns"),
                    pins.View<float>(out, "scores")};
    Require(!pins.WritesOver(pins) && !pins.WritesOver(index_pins_), "the hits overlap another array");
    queries_ = queries;
    hits_ = hits;
    buffer_pins_ = std::move(pins);
  }

  void Search(const Napi::CallbackInfo& info) {
    Require(searcher_.has_value(), "the searcher is closed");
    const SearchOptions options{ToCount(info[1], kMaxUint32), ToCount(info[2], kMaxUint32), ToFloat(info[3]),
                                ToFloat(info[4]), ToFloat(info[5])};
    searcher_->Search(queries_, ToCount(info[0], kMaxUint32), options, hits_);
  }

  void Close(const Napi::CallbackInfo&) {
    searcher_.reset();
    index_pins_ = {};
  }

  Pins index_pins_, buffer_pins_;
  Queries queries_;
  Hits hits_;
  std::optional<Searcher> searcher_;
};

Napi::Object Init(Napi::Env env, Napi::Object exports) {
  Napi::Array names = Napi::Array::New(env);
  for (const Kernels* kernels : UsableKernels()) names.Set(names.Length(), kernels->name);
  exports.Set("kernels", names);
  // Must equal ADDON_VERSION in lib/engine/addon.ts.
  exports.Set("version", 3);
  exports.Set("Mapping", JsMapping::Define(env));
  exports.Set("Searcher", JsSearcher::Define(env));
  return exports;
}

}  // namespace

NODE_API_MODULE(adtopic, Init)

}  // namespace adtopic
