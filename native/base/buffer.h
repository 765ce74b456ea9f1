// A growable array of plain values. Unlike std::vector it does not zero what it grows by, and
// kPadding readable and writable bytes always follow its capacity.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include "base/bytes.h"

namespace rockchuck {

template <class T> class Array {
  static_assert(std::is_trivially_copyable_v<T>);

public:
  Array() = default;
  Array(Array&& other) noexcept { *this = std::move(other); }
  Array& operator=(Array&& other) noexcept {
    data_ = std::move(other.data_);
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, 0);
    return *this;
  }
  ~Array() = default;

  T* data() { return data_.get(); }
  const T* data() const { return data_.get(); }
  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  T& operator[](size_t i) { return data_[i]; }
  const T& operator[](size_t i) const { return data_[i]; }
  T& back() { return data_[size_ - 1]; }
  const T& back() const { return data_[size_ - 1]; }
  std::span<const T> view() const { return {data(), size_}; }

  void clear() { size_ = 0; }
  void resize(size_t size) {
    if (size > capacity_) grow(size);
    size_ = size;
  }
  // Room for `count` more values at the end, without counting them; `resize` then keeps those used.
  T* room(size_t count) {
    if (size_ + count >= capacity_) grow(size_ + count);
    return end();
  }
  T* extend(size_t count) {
    T* at = room(count);
    size_ += count;
    return at;
  }
  void push_back(T value) { *extend(1) = value; }
  void append(std::span<const T> values) {
    std::copy(values.begin(), values.end(), extend(values.size()));
  }

private:
  [[gnu::noinline]] void grow(size_t needed) {
    const size_t capacity = std::max({needed + 1, capacity_ * 2, size_t{16}});
    std::unique_ptr<T[]> larger(new T[capacity + divide_up(kPadding, sizeof(T))]);
    std::copy(begin(), end(), larger.get());
    data_ = std::move(larger);
    capacity_ = capacity;
  }

  std::unique_ptr<T[]> data_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

using Buffer = Array<uint8_t>;

} // namespace rockchuck
