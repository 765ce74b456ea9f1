#include "wire/writes.h"

#include "wire/documents.h"
#include "wire/query_decoder.h"

namespace rockchuck::wire {
namespace {

// Runs one request, which may be a batch of several.
class WriteRunner {
public:
  WriteRunner(commit::Transaction& transaction, Request& request, Reply& reply)
      : transaction_(transaction), request_(request), reply_(reply),
        arena_(transaction.view().work().nodes) {}

  void run(Op op) {
    const Arena::Scope scope(arena_);
    switch (op) {
    case Op::add: return add();
    case Op::update: {
      const Id id = ref();
      const std::span<const commit::Value> fields = read_fields(request_, arena_);
      const std::span<const std::string_view> attach = request_.strings(arena_);
      return reply_.put_count(transaction_.update(id, fields, attach, request_.strings(arena_)));
    }
    case Op::remove: return reply_.put_flag(transaction_.remove(ref()));
    case Op::remove_where:
      return reply_.put_count(transaction_.remove_where(read_query(request_, arena_)));
    case Op::set_label: {
      const Id id = ref();
      const std::string_view label = request_.string(arena_);
      return transaction_.set_label(id, label, request_.flag());
    }
    case Op::relabel: {
      const plan::Query& query = read_query(request_, arena_);
      const std::span<const std::string_view> attach = request_.strings(arena_);
      return reply_.put_count(transaction_.relabel(query, attach, request_.strings(arena_)));
    }
    case Op::set_meta: {
      const std::string_view name = request_.string(arena_);
      return transaction_.set_meta(name, request_.string(arena_));
    }
    case Op::batch: return batch();
    default: fail_malformed();
    }
  }

private:
  Id ref() {
    return read_ref(request_, arena_,
                    [&](std::string_view key) { return transaction_.id_of_key(key); });
  }

  void add() {
    const bool if_absent = request_.flag();
    const size_t count = request_.count();
    reply_.put_count(count);
    for (size_t i = 0; i < count; ++i, ++entries_) {
      const Arena::Scope scope(arena_);
      try {
        reply_.put_count(transaction_.add(read_entry(request_, arena_), if_absent));
      } catch (const Error& error) {
        if (!error.is_refusal()) throw;
        throw Error(error.code(), error.what(), entries_);
      }
    }
  }

  void batch() {
    const size_t count = request_.count();
    reply_.put_count(count);
    for (size_t i = 0; i < count; ++i) {
      const Op op = request_.op();
      if (op == Op::batch) fail_malformed();
      reply_.put_choice(op);
      run(op);
    }
  }

  commit::Transaction& transaction_;
  Request& request_;
  Reply& reply_;
  Arena& arena_;
  size_t entries_ = 0; // so far, in the whole request
};

} // namespace

void run_write(Op op, commit::Transaction& transaction, Request& request, Reply& reply) {
  transaction.attempt([&] { WriteRunner(transaction, request, reply).run(op); });
}

void run_reindex(Op op, index::Index::Writing& writing, Request& request, Reply& reply) {
  Arena& arena = writing.session().view().work().nodes;
  const Arena::Scope scope(arena);
  std::optional<commit::Reindexer>& reindexer = writing.reindexer();
  if ((op == Op::begin_reindex) == reindexer.has_value()) fail_malformed();
  switch (op) {
  case Op::begin_reindex: {
    const std::optional<std::vector<std::string>> keywords = request.optional_names(arena);
    reindexer.emplace(writing.session(), keywords, request.optional_flag());
    return;
  }
  case Op::reindex_stored: return reply.put_count(reindexer->add_stored(request.natural()));
  case Op::reindex_mapped:
    for (size_t left = request.count(); left > 0; --left) {
      const Arena::Scope entry_scope(arena);
      const Id id = request.natural();
      reindexer->add_mapped(id, read_fields(request, arena));
    }
    return;
  default: fail_malformed();
  }
}

} // namespace rockchuck::wire
