// A collector turns matches into one kind of result. A Walk calls it like this, for each segment
// that may have matches, in the walk's order:
//
//   begin_segment(segment, matcher)
//   collect(matches)                  for each window, while wanted() is not 0
//   end_segment()
//
// A collector that wants only some of the matches may be given the same segment again, with a
// matcher that reaches further back.
//
// Documents and keyword handles mean something only in their own segment. So by `end_segment` a
// collector has turned what it found into ids, names or values, which merge across segments.
#pragma once

#include "match/walk.h"

namespace rockchuck::search {

class Collector {
public:
  // About how many more matches it needs, which sizes the windows. At 0 the walk ends.
  virtual size_t wanted() const { return match::kEveryMatch; }
  // Returns false if it needs no windows of this segment. `end_segment` is then not called.
  virtual bool begin_segment(size_t segment, match::Matcher& matcher) = 0;
  virtual void collect(match::Matches& matches) = 0;
  virtual void end_segment() {}

protected:
  ~Collector() = default;
};

} // namespace rockchuck::search
