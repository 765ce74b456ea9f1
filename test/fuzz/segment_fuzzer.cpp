// A sealed segment between two sound ones. The input is its body, which is given right checksums so
// that the decoders behind them are reached.
#include "exercise.h"

namespace rockchuck::fuzz {
namespace {

// What follows the body in an input.
struct Ending {
  uint8_t contents_size;
  uint8_t variety;
};

constexpr segment::Placement kPlace{41, 4000, 2, 2};
// A few bytes can claim millions of empty rows, which only makes a run slow.
constexpr Doc kMostRows = 5000;

segment::SegmentList list_around(std::shared_ptr<const segment::Segment> middle) {
  static const auto older = live_sample({40}, 1, 1);
  static const auto newer = live_sample({10, 30}, kPlace.end_id, 3);
  return {{older, std::move(middle), newer}};
}

std::string seed_of(const Sample& sample, bool store_text) {
  const segment::SegmentList list(
      {live_sample({40}, 1, 1), live_sample(sample, kPlace.first_id, 2, store_text)});
  const test::SealedFile file = merge(list, 1, 2, sample_catalog());
  const codec::Source& source = file.source();
  const Bytes body = source.read(0, source.size()).subspan(sizeof(codec::FileHeader));
  const Ending ending{static_cast<uint8_t>(source.contents().size()), 0};
  return std::string(text_of(body)) + std::string(text_of(object_bytes(ending)));
}

} // namespace

// Short lists; bitmaps; lists of several blocks; compressed records.
std::vector<std::string> seeds() {
  return {seed_of({4}, true),
          seed_of({30}, true),
          seed_of({200, 1, 4}, false),
          seed_of({700, 1, 3, true}, false),
          seed_of({3000, 20, 3, true}, false),
          seed_of({14, 1, 700, true}, true)};
}

void try_input(Bytes input) {
  if (input.size() < sizeof(Ending)) return;
  const Bytes body = input.first(input.size() - sizeof(Ending));
  const auto ending = load<Ending>(&input[body.size()]);
  if (ending.contents_size > body.size()) return;
  const test::SealedFile file([&](codec::Sink& sink, Buffer& contents) {
    sink.write(body.first(body.size() - ending.contents_size));
    contents.append(body.last(ending.contents_size));
  });
  attempt([&] {
    const auto segment = open_sealed(file, kPlace);
    if (std::max(segment->docs(), segment->changes()) > kMostRows) return;
    const segment::SegmentList list = list_around(segment);
    exercise(list, sample_catalog(), ending.variety);
    Task task;
    attempt([&] { segment->verify(task); });
    // With the older one or alone, for only then are its changes to that one carried over.
    const test::SealedFile merged = merge(list, ending.variety % 2, 2, sample_catalog());
    open_sealed(merged, {1, kPlace.end_id, 2, 2})->verify(task);
  });
}

} // namespace rockchuck::fuzz
