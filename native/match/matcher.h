// A matcher finds the documents of one segment that satisfy part of a query.
//
// It works on a window of documents at a time, always in ascending order, and can be asked for any
// window in any order: that is how one implementation serves newest first, oldest first and
// sorting. Matchers live in an arena, belong to one thread, and a null one matches nothing.
#pragma once

#include "base/arena.h"
#include "base/deadline.h"
#include "base/ids.h"

namespace rockchuck::match {

// Both ends are multiples of 64. In a window's bits, bit 0 is document `begin`.
struct Window {
  Doc begin;
  Doc end;

  static Window covering(Doc first, Doc last) { return {first & ~63U, (last | 63U) + 1}; }
  bool empty() const { return begin >= end; }
  Doc size() const { return end - begin; }
  size_t words() const { return size() / 64; }
  Window within(Window other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
};

// So that a window's bits stay in the first-level cache.
inline constexpr Doc kMaxWindow = Doc{1} << 17;

struct Context {
  Arena& nodes;   // for matchers, which last as long as the query
  Arena& scratch; // for buffers, which last as long as one call
  Doc docs;       // in the segment
};

class Filter {
public:
  // Keeps, in place, those that match. `docs` ascend, are not empty, span at most kMaxWindow, and
  // are followed by padding. Returns how many.
  virtual size_t filter(Doc* docs, size_t count) = 0;

protected:
  ~Filter() = default;
};

class Matcher : public Filter {
public:
  // What is known without reading, from which the order of work is chosen.
  struct Estimate {
    Window extent;       // holds every match
    Doc most;            // matches, at most
    float density;       // the likely share of documents that match
    bool exact = false;  // there are exactly `most`
    bool dense = false;  // bits suit it better than lists
    bool costly = false; // it reads positions, so it should see few documents
    bool skips = false;  // `narrow` pays even when another matcher leads
  };

  const Estimate& estimate() const { return estimate_; }

  // Drops some of the documents that do not match from the end at which a walk in `order` starts.
  virtual Window narrow(Window window, Order order);
  // Keeps that end of a narrowed window, up to where about `candidates` documents would be tried.
  virtual Window shorten(Window window, Order /*order*/, Doc /*candidates*/) { return window; }
  // `out` has room for the whole window and padding. Returns how many. Of this and `mark`, each is
  // by default made from the other.
  virtual size_t collect(Window window, Doc* out);
  // Sets the bits of the matches, and leaves the others.
  virtual void mark(Window window, uint64_t* bits);
  // Clears the bits of documents that do not match or, without `keep_matches`, of those that do.
  virtual void mask(Window window, uint64_t* bits, bool keep_matches);
  // The opposite of `filter`.
  virtual size_t exclude(Doc* docs, size_t count);
  virtual size_t count(Window window);

protected:
  Matcher(const Context& context, const Estimate& estimate)
      : estimate_(estimate), scratch_(context.scratch) {}
  ~Matcher() = default;

  uint64_t* clear_bits(Window window);
  // `filter`, for a matcher that can only mark.
  size_t filter_by_bits(Doc* docs, size_t count);

  Estimate estimate_;
  Arena& scratch_;
};

// Removes from `docs` the ascending `subset` of them. Returns how many are left.
size_t remove_subset(Doc* docs, size_t count, std::span<const Doc> subset);

} // namespace rockchuck::match
