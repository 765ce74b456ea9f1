// The writer's role, and everything that needs it: commits to the tail, and swaps of the manifest.
// storage/commit_state.h has the states that these move through.
//
// Whenever a session fails or its process dies, what is published is intact, and the next session
// has only to seal that and start a new tail. What is staged but not published at a session's end
// is dropped.
//
// A file made in a session is either in that session's next manifest or never in any, and no other
// manifest is written in between. That is how the reclaimer can tell garbage by its number.
#pragma once

#include "commit/writer.h"
#include "storage/sealing.h"

namespace rockchuck::commit {

// The commits that a session built on were dropped. Nothing of its own was published, and its
// writes must be done again.
struct BaseDropped : std::exception {};

class Writer::Session {
public:
  // What the session builds on.
  enum class Base : uint8_t {
    // It first waits for the commits that others are flushing.
    published,
    // It goes on behind them, and so may share their next flush. Any call that commits may then
    // throw BaseDropped, so this is only for writes that can be done again.
    logged
  };

  // `task`, if given, may cancel its waits.
  explicit Session(Writer& writer, const Task* task = nullptr, Base base = Base::published);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  bool has_role() const { return static_cast<bool>(role_); }
  // Includes what is staged.
  storage::View& view();
  BulkMemory& bulk_memory() { return writer_.bulk_memory_; }
  // The newest version that the session knows to be published.
  uint64_t published_version() const { return published_version_; }

  // IO if the index is no longer at its path.
  void check_path();
  // One commit. It may publish earlier ones to make room.
  void stage(const Batch& batch);
  // Returns once all that the view holds is published. It gives up the role on the way, so that
  // others can log their commits while this one is flushed.
  void publish_and_end();

  // One commit that is already in sealed segments.
  void commit_segments(std::vector<storage::NewSegment> segments, const storage::Totals& totals,
                       const segment::Catalog& catalog);
  // These segments become the whole index.
  void replace_all(std::vector<storage::NewSegment> segments, const storage::Totals& totals,
                   const segment::Catalog& catalog, const live::Rules& rules);
  void seal_tail();
  // Puts `output` in the place of `inputs`, unless another handle has replaced them first.
  void replace(std::span<const storage::SegmentEntry> inputs, storage::NewSegment output);

private:
  enum class Closing : uint8_t { freeze_if_able, seal };

  // In session.cpp.
  void show(storage::CommitPoint point);
  bool await(storage::CommitPoint point);
  void publish(bool keeps_role);
  void flush_in_turn(storage::LogFile& log, uint64_t begin, uint64_t end);
  Tail& tail();
  bool may_append();

  // In session_swaps.cpp.
  void finish_interrupted_swap();
  storage::Manifest without_tail(Closing closing, std::vector<storage::NewFile>& files);
  void start_new_tail();
  void swap_in(storage::Manifest next, std::span<storage::NewFile> files);

  Writer& writer_;
  storage::Store& store_;
  storage::CommitState& state_;
  storage::Backoff wait_;
  storage::Role::Guard role_;
  storage::CommitPoint base_{}; // what is staged follows this
  bool has_staged_ = false;
  uint64_t published_version_ = 0;
};

} // namespace rockchuck::commit
