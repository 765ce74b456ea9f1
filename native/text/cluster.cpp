#include "text/cluster.h"

namespace rockchuck::text {
namespace {

constexpr char32_t kGrave = 0x300;
constexpr char32_t kAcute = 0x301;
constexpr char32_t kDotAbove = 0x307;
constexpr char32_t kDiaeresis = 0x308;
// A mark while marks are put in order, and then the letter that it is in upper case.
constexpr char32_t kIotaSubscript = 0x345;

// Whether a base and these marks are in NFC as they stand, as most Indic and Thai text is.
bool is_composed(std::span<const Character> marks) {
  uint32_t previous = 0;
  for (const Character mark : marks) {
    if (mark.kind() == Kind::composing_mark) return false;
    if (mark.rank() != 0 && mark.rank() < previous) return false;
    previous = mark.rank();
  }
  return true;
}

} // namespace

std::span<const char32_t> ClusterFolder::fold(Character base, std::span<const Character> marks) {
  folded_.clear();
  if (is_composed(marks)) {
    folded_.push_back(base.code());
    for (const Character mark : marks) {
      if (!drops(base, mark.code())) folded_.push_back(mark.code());
    }
  } else {
    base = decompose(base, marks);
    put_in_order();
    compose_onto(base.code());
  }
  return folded_.view();
}

bool ClusterFolder::drops(Character base, char32_t mark) const {
  if (mark == kDotAbove && base.code() == U'i') return true; // Turkish İ
  if (!fold_accents_ || base.accents() == Accents::kept) return false;
  if (base.accents() == Accents::dropped) return mark != kIotaSubscript;
  // Macedonian ѓ and ќ are letters of their own.
  if (mark == kAcute) return base.code() != U'г' && base.code() != U'к';
  return mark == kGrave || (mark == kDiaeresis && base.code() == U'е');
}

// Returns the bare base, and leaves in marks_ the marks that stay on it, its own first.
Character ClusterFolder::decompose(Character base, std::span<const Character> marks) {
  marks_.clear();
  if (const Character whole = describe(base.code(), false); whole.kind() == Kind::expansion) {
    base = describe(whole.parts().front(), false);
    for (const char32_t part : whole.parts().substr(1)) marks_.push_back(describe(part, false));
  }
  for (const Character mark : marks) {
    if (!drops(base, mark.code())) marks_.push_back(mark);
  }
  return base;
}

// A stable sort of each run of movable marks, with one pass for each rank that the run holds.
void ClusterFolder::put_in_order() {
  for (Character* run = marks_.begin(); run < marks_.end(); ++run) {
    uint64_t ranks = 0;
    unordered_.clear();
    for (const Character* mark = run; mark < marks_.end() && mark->rank() != 0; ++mark) {
      ranks |= uint64_t{1} << mark->rank();
      unordered_.push_back(*mark);
    }
    for (; ranks != 0; ranks &= ranks - 1) {
      const auto rank = static_cast<uint32_t>(std::countr_zero(ranks));
      run = std::copy_if(unordered_.begin(), unordered_.end(), run,
                         [rank](Character mark) { return mark.rank() == rank; });
    }
  }
}

// The canonical composition algorithm of the Unicode standard, section 3.11.
void ClusterFolder::compose_onto(char32_t base) {
  folded_.push_back(base);
  size_t starter = 0;
  uint32_t previous = 0;
  for (Character mark : marks_) {
    if (mark.code() == kIotaSubscript) mark = {Kind::letter, U'ι'};
    const bool is_blocked = previous != 0 && previous >= mark.rank();
    if (mark.kind() == Kind::composing_mark && !is_blocked) {
      if (const char32_t composite = compose(folded_[starter], mark.code())) {
        folded_[starter] = composite;
        continue;
      }
    }
    if (mark.rank() == 0) starter = folded_.size();
    previous = mark.rank();
    folded_.push_back(mark.code());
  }
}

} // namespace rockchuck::text
