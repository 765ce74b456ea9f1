// The documents of one term, and where it stands in each. docs/format.md gives the sealed bytes.
#pragma once

#include "base/buffer.h"
#include "base/ids.h"
#include "codec/score_bounds.h"
#include "codec/source.h"

namespace rockchuck::codec {

inline constexpr uint32_t kBlockDocs = 128;

// A reference to postings, not yet opened.
struct Postings {
  enum class Shape : uint8_t {
    sealed, // `docs` holds everything, as `encode_postings` wrote it
    array,  // `docs` holds `count` Docs, unless there is only `last`
    bitmap  // `docs` holds a bit for each document up to `last`; any later bits are not to be used
  };

  uint32_t count = 0;
  Doc last = 0;
  Shape shape = Shape::array;
  FieldId field = 0;
  Bytes docs{};
  const Source* source = nullptr;    // sealed only
  Bytes lists{};                     // not sealed: a position list for each document
  const uint32_t* stripes = nullptr; // bitmap only: where in `lists` each stripe begins

  bool is_dense() const;
};

// Postings that are not dense, read a block at a time.
class BlockList {
public:
  enum class Part : uint8_t { docs, lists };

  explicit BlockList(const Postings& postings);

  uint32_t blocks() const { return blocks_; }
  Doc last_of(uint32_t block) const { return blocks_ == 1 ? postings_.last : entry(0, block); }
  // The first block that ends at or after `doc`, or `blocks()`. Fastest close to the block `near`.
  uint32_t find(Doc doc, uint32_t near = 0) const;
  // Starts to fetch a block, if there is one of that number.
  void prefetch(uint32_t block, Part part) const;
  // Decodes into `room`, which takes kBlockDocs and padding, unless the documents are at hand.
  std::span<const Doc> docs(uint32_t block, Doc* room) const;
  // The position lists of the blocks from `begin` up to `end`.
  Bytes lists(uint32_t begin, uint32_t end) const;
  // A byte of score_bounds.h for each block. Empty if the term has none.
  Bytes bounds() const;

private:
  uint32_t entry(uint32_t table, uint32_t block) const {
    return load<uint32_t>(tables_ + (size_t{table} * blocks_ + block) * sizeof(uint32_t));
  }
  Bytes part(uint64_t begin, uint64_t end) const;

  Postings postings_;
  uint32_t blocks_ = 1;
  const uint8_t* tables_ = nullptr;
};

// Dense postings: a bit for each document from `base` to the last.
class DenseList {
public:
  explicit DenseList(const Postings& postings);

  Doc base() const { return base_; }
  // Checks, and returns, the words from document `begin` up to `end`, both multiples of 64.
  const uint64_t* words(Doc begin, Doc end) const;
  // Checks all that locating the documents from `first` to `last` reads.
  void touch_positions(Doc first, Doc last) const;
  const uint64_t* bits() const { return bits_; }
  const uint32_t* stripes() const { return stripes_; }
  Bytes lists() const { return lists_; }
  // A byte of score_bounds.h for each stripe from `base`. Empty if the term has none.
  Bytes bounds() const;

private:
  const Source* source_;
  Doc base_ = 0;
  const uint64_t* bits_;
  const uint32_t* stripes_;
  Bytes lists_;
  Bytes bounds_;
};

// Appends all the documents, and returns their position lists.
Bytes read_postings(const Postings& postings, Array<Doc>& docs);

// Appends all that precedes `lists` in the sealed form, which will stand at `offset` in its file.
// `lists` is followed by padding, and is empty for a term without positions. A term of more than
// one block gets score bounds if `lengths` are given.
void encode_postings(std::span<const Doc> docs, Bytes lists, const PostingLengths& lengths,
                     uint64_t offset, Buffer& out);

} // namespace rockchuck::codec
