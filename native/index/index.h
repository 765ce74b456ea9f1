// An open index: the parts that one handle is made of.
#pragma once

#include "index/maintenance.h"
#include "index/transaction.h"

namespace rockchuck::index {

class Index {
public:
  // Holds the writer's lock from its start to its end. Each `commit` gathers what was written since
  // the last; `publish` makes them all durable and visible together.
  class Writing {
  public:
    explicit Writing(Index& index);
    Writing(const Writing&) = delete;
    Writing& operator=(const Writing&) = delete;
    ~Writing();

    Transaction& transaction() { return index_.transaction_; }
    void check_path() { index_.writer_.check_path(); }
    // Returns the version that includes the transaction.
    uint64_t commit();
    // Drops whatever has not been committed.
    void begin_next();
    // Nothing more can be written after it.
    void publish();
    uint64_t published_version() const { return session_->published_version(); }

  private:
    Index& index_;
    std::optional<Writer::Session> session_;
  };

  Index(const std::string& path, Options options);
  Index(const Index&) = delete;
  Index& operator=(const Index&) = delete;
  // Closes it. Every other Reader, and any Writing, must have ended.
  ~Index();

  Store& store() { return store_; }
  // For the thread that opened the index. Others make their own.
  Reader& reader() { return reader_; }
  void compact(Task& task);

private:
  void check_writable() const;

  Store store_;
  Reader reader_;
  Writer writer_;
  Transaction transaction_;
  Maintenance maintenance_;
};

} // namespace rockchuck::index
