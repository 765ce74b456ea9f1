// An open index: the parts that one handle is made of.
#pragma once

#include "commit/reindexer.h"
#include "commit/transaction.h"
#include "upkeep/maintenance.h"

namespace rockchuck::index {

class Index {
public:
  using Session = commit::Writer::Session;

  // A session for the application's writes. Each `commit` gathers what was written since the last;
  // `publish` makes them all durable and visible together. One thread at a time.
  class Writing {
  public:
    explicit Writing(Index& index, Session::Base base = Session::Base::published);
    Writing(const Writing&) = delete;
    Writing& operator=(const Writing&) = delete;
    ~Writing();

    commit::Transaction& transaction() { return index_.transaction_; }
    Session& session() { return *session_; }
    // If it is set, it is committed in place of the transaction.
    std::optional<commit::Reindexer>& reindexer() { return reindexer_; }
    // Returns the version that includes the transaction.
    uint64_t commit();
    // Drops whatever has not been committed.
    void begin_next();
    // Nothing more can be written after it.
    void publish();

  private:
    Index& index_;
    std::optional<Session> session_;
    std::optional<commit::Reindexer> reindexer_;
  };

  Index(const std::string& path, storage::Options options);
  Index(const Index&) = delete;
  Index& operator=(const Index&) = delete;
  // Closes it. Every other Reader, and any Writing, must have ended.
  ~Index();

  storage::Store& store() { return store_; }
  // For the thread that opened the index. Others make their own.
  storage::Reader& reader() { return reader_; }
  void compact(Task& task);

  // Calls writes(writing), which must publish. It does not wait for the commits that other handles
  // are flushing, so it is called a second time if those are dropped.
  template <class Writes> void write(Writes writes) {
    try {
      Writing writing(*this, Session::Base::logged);
      writes(writing);
    } catch (const commit::BaseDropped&) {
      Writing writing(*this);
      writes(writing);
    }
  }

private:
  void check_writable() const;

  storage::Store store_;
  storage::Reader reader_;
  commit::Writer writer_;
  commit::Transaction transaction_;
  upkeep::Maintenance maintenance_;
};

} // namespace rockchuck::index
