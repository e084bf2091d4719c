// Turns JavaScript values into checked numbers and views.
#pragma once

#include <napi.h>

#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "index.h"
#include "mapped_file.h"

namespace adtopic {

inline double ToNumber(const Napi::Value& value) {
  Require(value.IsNumber(), "expected a number");
  return value.As<Napi::Number>().DoubleValue();
}

inline float ToFloat(const Napi::Value& value) { return static_cast<float>(ToNumber(value)); }

inline size_t ToCount(const Napi::Value& value, size_t max) {
  const double number = ToNumber(value);
  Require(number >= 0 && number <= static_cast<double>(max), "a count is out of range");
  return static_cast<size_t>(number);
}

inline Napi::Object ToObject(const Napi::Value& value) {
  Require(value.IsObject(), "expected an object");
  return value.As<Napi::Object>();
}

// Keeps typed arrays' memory in place for as long as C++ holds views of it.
class Pins {
 public:
  // Only memory that JavaScript cannot detach is accepted: a SharedArrayBuffer, or one of our mappings.
  template <typename T>
  std::span<T> View(const Napi::Object& owner, const char* name) {
    const Napi::Value value = owner.Get(name);
    Require(value.IsTypedArray(), "expected a typed array");
    napi_typedarray_type type;
    size_t length;
    void* data;
    napi_value buffer;
    Require(
        napi_get_typedarray_info(value.Env(), value, &type, &length, &data, &buffer, nullptr) == napi_ok &&
            type == TypeOf<std::remove_const_t<T>>(),
        "a typed array has the wrong type");
    if (length == 0) return {};
    if (Napi::Value(value.Env(), buffer).IsArrayBuffer()) {
      auto file = MappedFile::Holding(data);
      Require(file && std::is_const_v<T>, "a typed array is not in shared memory");
      files_.push_back(std::move(file));
    } else {
      arrays_.push_back(Napi::Persistent(value.As<Napi::Object>()));
    }
    const auto start = reinterpret_cast<uintptr_t>(data);
    (std::is_const_v<T> ? read_ : written_).push_back({start, start + length * sizeof(T)});
    return {static_cast<T*>(data), length};
  }

  // Whether an output here overlaps an input of `other`: a search could then overwrite validated indexes.
  bool WritesOver(const Pins& other) const {
    for (const Extent& written : written_) {
      for (const Extent& read : other.read_) {
        if (written.start < read.end && read.start < written.end) return true;
      }
    }
    return false;
  }

 private:
  template <typename T>
  static constexpr napi_typedarray_type TypeOf() {
    if constexpr (std::is_same_v<T, float>) return napi_float32_array;
    if constexpr (std::is_same_v<T, uint32_t>) return napi_uint32_array;
    if constexpr (std::is_same_v<T, int32_t>) return napi_int32_array;
    if constexpr (std::is_same_v<T, int8_t>) return napi_int8_array;
  }

  struct Extent {
    uintptr_t start, end;
  };

  std::vector<Extent> read_, written_;
  std::vector<Napi::ObjectReference> arrays_;
  std::vector<std::shared_ptr<MappedFile>> files_;
};

inline Matrix ToMatrix(const Napi::Value& value, Pins& pins) {
  const Napi::Object object = ToObject(value);
  Matrix matrix;
  matrix.column_count = ToCount(object.Get("columnCount"), kMaxColumns);
  matrix.offsets = pins.View<const uint32_t>(object, "offsets");
  matrix.packed = object.Has("cells");
  if (matrix.packed) {
    matrix.cells = pins.View<const int32_t>(object, "cells");
    matrix.scale = ToFloat(object.Get("scale"));
  } else {
    matrix.columns = pins.View<const uint32_t>(object, "columns");
    matrix.values = pins.View<const float>(object, "values");
  }
  return matrix;
}

inline Vectors ToVectors(const Napi::Value& value, Pins& pins) {
  const Napi::Object object = ToObject(value);
  return {pins.View<const int8_t>(object, "cells"), pins.View<const float>(object, "scales")};
}

inline Index ToIndex(const Napi::Value& value, Pins& pins) {
  const Napi::Object object = ToObject(value);
  Index index{ToMatrix(object.Get("matrix"), pins), std::nullopt, std::nullopt};
  if (const Napi::Value transposed = object.Get("transposed"); !transposed.IsUndefined()) {
    index.transposed = ToMatrix(transposed, pins);
  }
  if (const Napi::Value reranking = object.Get("reranking"); !reranking.IsUndefined()) {
    const Napi::Object fields = ToObject(reranking);
    index.reranking = {ToCount(fields.Get("dimensions"), kMaxDimensions),
                       ToVectors(fields.Get("rowVectors"), pins),
                       ToVectors(fields.Get("columnVectors"), pins), pins.View<const float>(fields, "biases"),
                       pins.View<const uint32_t>(fields, "groups")};
  }
  return index;
}

}  // namespace adtopic
