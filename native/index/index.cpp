#include "index/index.h"

#include "upkeep/migration.h"

namespace rockchuck::index {

Index::Writing::Writing(Index& index, Session::Base base) : index_(index) {
  index.check_writable();
  transaction().begin(session_.emplace(index.writer_, nullptr, base));
}

Index::Writing::~Writing() {
  if (session_->has_role()) transaction().clear();
  reindexer_.reset();
  session_.reset();
  index_.maintenance_.after_writing();
}

uint64_t Index::Writing::commit() {
  if (reindexer_) {
    reindexer_->commit();
    return session_->published_version();
  }
  const uint64_t version = transaction().finish();
  transaction().clear();
  return version;
}

void Index::Writing::publish() {
  transaction().clear();
  session_->publish_and_end();
}

void Index::Writing::begin_next() {
  transaction().clear();
  transaction().begin(*session_);
}

Index::Index(const std::string& path, storage::Options options)
    : store_(path, std::move(options)), reader_(store_, true), writer_(store_),
      maintenance_(store_, writer_) {
  if (store_.must_migrate()) {
    upkeep::migrate(store_, writer_);
    store_.finish_opening();
  }
  const std::vector<std::string>& keywords = store_.options().keywords;
  // Reading now makes `open` report a file that is missing or foreign.
  const storage::Reader::Pin pin(reader_);
  const bool lacks_keywords = !missing_keywords(pin.view().catalog(), keywords).empty();
  if (store_.options().read_only) return;
  maintenance_.after_opening(pin.view().manifest());
  if (!lacks_keywords) return;
  Writing writing(*this);
  writing.transaction().define_keywords(keywords);
  writing.commit();
  writing.publish();
}

Index::~Index() {
  if (store_.options().temporary) {
    maintenance_.stop();
    store_.in_background([&] { storage::remove_files(store_.directory()); });
    store_.directory().remove_if_empty();
  } else if (!store_.options().read_only) {
    maintenance_.close();
  }
}

void Index::check_writable() const {
  if (store_.options().read_only) {
    fail(Code::read_only,
         "This handle on " + store_.path() + " is read-only. Open it without readOnly to write.");
  }
}

void Index::compact(Task& task) {
  check_writable();
  maintenance_.compact(task);
}

} // namespace rockchuck::index
