// Changes the index: commits to the tail, and swaps of the manifest. All need a Session.
//
// A commit is applied to the live segment first, where readers ignore it; then logged; then
// published by one store. So whenever a writer fails or dies, what is published is intact, and the
// next one has only to seal that and start a new tail.
//
// A file made in a session is either in that session's next manifest or never in any, and no other
// manifest is written in between. That is how the reclaimer can tell garbage by its number.
#pragma once

#include "index/sealing.h"
#include "index/shared_flush.h"
#include "index/spare_memory.h"
#include "index/tail.h"
#include "index/turn.h"
#include "index/view.h"

namespace rockchuck::index {

class Writer {
public:
  // The right to write. Commits that were staged but not published are dropped at its end.
  class Session {
  public:
    enum class Purpose : uint8_t { upkeep, commits };

    // `task`, if given, may cancel the wait.
    explicit Session(Writer& writer, const Task* task = nullptr, Purpose purpose = Purpose::upkeep);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    // Logs all that is staged, with one flush, and shows it to everyone. The right to write may
    // end.
    void publish();
    bool may_write() const { return static_cast<bool>(turn_); }
    // The newest version that it has published or found published.
    uint64_t published_version() const {
      return may_write() ? writer_.published_version_ : version_when_ended_;
    }

  private:
    void end();

    Writer& writer_;
    bool shares_flush_;
    Role::Turn turn_;
    uint64_t version_when_ended_ = 0;
  };

  explicit Writer(Store& store)
      : store_(store), role_(store.locks(), store.control().writer), view_(store),
        shared_flush_(store), timeout_(store.options().lock_timeout) {}

  // From now on no session waits longer than this. No other thread may be using the writer.
  void limit_waiting(std::chrono::milliseconds most) { timeout_ = std::min(timeout_, most); }
  // Needs no session.
  SpareMemory& spare_memory() { return spare_memory_; }
  // Includes what is staged, and what was handed over.
  View& view() { return view_; }

  // IO if the index is no longer at its path.
  void check_path();
  // One commit. It may publish earlier ones to make room.
  void stage(const Batch& batch);

  // One commit that is already in sealed segments.
  void commit_segments(std::vector<Sealed> segments, const Totals& totals,
                       const segment::Catalog& catalog);
  void seal_tail();
  // Puts `output` in the place of `inputs`, unless another handle has replaced them first.
  void replace(std::span<const SegmentEntry> inputs, Sealed output);

private:
  enum class Closing : uint8_t { freeze_if_able, seal };

  void begin(bool shares_flush);
  void finish_interrupted_swap();
  Tail& tail();
  bool tail_is_sound() const;

  void publish();
  void hand_over();

  Manifest without_tail(Closing closing, std::vector<NewFile>& files);
  void start_new_tail();
  void install(Manifest next, std::span<NewFile> files);
  void announce(const Manifest& manifest);

  Store& store_;
  Role role_;
  View view_;
  SharedFlush shared_flush_;
  std::chrono::milliseconds timeout_;
  SpareMemory spare_memory_;
  std::optional<Tail> tail_;
  bool staged_ = false;
  os::Clock::time_point last_asked_;
  os::Clock::time_point last_checked_;

  uint64_t published_version_ = 0;
};

} // namespace rockchuck::index
