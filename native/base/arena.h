// Memory for the short-lived objects of one call, given back in stack order and never destructed.
#pragma once

#include <vector>

#include "base/buffer.h"

namespace rockchuck {

class Arena {
  struct Top {
    size_t chunks_used = 0;
    uint8_t* at = nullptr;
    uint8_t* end = nullptr;
  };

public:
  // Gives back everything allocated during its life.
  class Scope {
  public:
    explicit Scope(Arena& arena) : arena_(arena), top_(arena.top_) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      arena_.top_ = top_;
      if (top_.chunks_used == 0 && arena_.bytes_ > kKeptBytes) arena_.release();
    }

  private:
    Arena& arena_;
    Top top_;
  };

  template <class T, class... Arguments> T* make(Arguments&&... arguments) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8);
    return new (allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
  }
  // Uninitialised. What follows it may be read, but not written.
  template <class T> std::span<T> array(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8);
    return {static_cast<T*>(allocate(count * sizeof(T))), count};
  }
  // Uninitialised, with kPadding bytes after it that a kernel may write.
  template <class T> T* buffer(size_t count) {
    return array<T>(count + divide_up(kPadding, sizeof(T))).data();
  }
  template <class T> std::span<T> copy(std::span<const T> values) {
    const std::span<T> copied = array<T>(values.size());
    std::copy(values.begin(), values.end(), copied.begin());
    return copied;
  }
  std::string_view copy(std::string_view text) { return text_of(copy(bytes_of(text))); }

private:
  static constexpr size_t kKeptBytes = size_t{6} << 20;

  void* allocate(size_t size) {
    size = round_up(size, 8);
    if (size >= static_cast<size_t>(top_.end - top_.at)) open_chunk(size);
    return std::exchange(top_.at, top_.at + size);
  }
  void open_chunk(size_t size);
  void release();

  Top top_;
  std::vector<Buffer> chunks_;
  size_t bytes_ = 0;
};

// A growing list in an arena.
template <class T> class ArenaList {
public:
  explicit ArenaList(Arena& arena) : arena_(&arena) {}

  void push_back(const T& value) {
    if (size_ == room_.size()) {
      const std::span<T> larger = arena_->array<T>(std::max<size_t>(4, size_ * 2));
      std::copy(room_.begin(), room_.end(), larger.begin());
      room_ = larger;
    }
    room_[size_++] = value;
  }
  std::span<T> view() const { return room_.first(size_); }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() const { return room_.data(); }
  T* end() const { return room_.data() + size_; }
  T& operator[](size_t i) const { return room_[i]; }

private:
  Arena* arena_;
  std::span<T> room_;
  size_t size_ = 0;
};

} // namespace rockchuck
