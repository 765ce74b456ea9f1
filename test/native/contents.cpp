#include "contents.h"

namespace rockchuck::test {
namespace {

using wire::Op;
using Document = Contents::Document;

constexpr std::array<const char*, 6> kWords = {"ash", "birch", "cedar", "elm", "fir", "oak"};
constexpr std::array<const char*, 4> kLabels = {"new", "seen", "starred", "kept"};

Document read_document(Answer answer) {
  Document document{};
  if (answer.natural() == 0) throw std::runtime_error("A document that was found is missing.");
  answer.natural();
  for (uint64_t parts = answer.natural(); parts > 0; --parts) {
    document.key = answer.natural() == 0 ? answer.natural() : answer.string().size();
  }
  for (uint64_t fields = answer.natural(); fields > 0; --fields) {
    answer.string();
    answer.natural();
    document.body += answer.string();
  }
  for (uint64_t labels = answer.natural(); labels > 0; --labels) {
    document.labels.insert(answer.string());
  }
  return document;
}

template <class Matches> std::vector<Id> ids_where(const Contents& contents, Matches matches) {
  std::vector<Id> ids;
  for (const auto& [id, document] : contents.documents) {
    if (matches(document)) ids.push_back(id);
  }
  return ids;
}

std::vector<Id> ids_with_word(const Contents& contents, const char* text) {
  return ids_where(contents, [&](const Document& d) { return d.body.find(text) < d.body.size(); });
}

// Some are longer than a sector or a page, so that their commits can be torn.
Message entry(Contents& contents, Random& random, const Message& key, uint64_t key_number) {
  Document document{key_number, "", {random.among(kLabels)}};
  for (uint64_t words = 1 + random.up_to_width(random.one_in(4) ? 11 : 3); words > 0; --words) {
    document.body += std::string(random.among(kWords)) + " ";
  }
  std::erase_if(contents.documents, [&](const auto& old) { return old.second.key == key_number; });
  contents.documents[++contents.last_id] = document;
  return message(true, key, 1, "body", wire::ValueTag::string, document.body, true,
                 list_of(document.labels));
}

Write set_label(Contents& contents, Id id, const char* name) {
  std::set<std::string>& labels = contents.documents.at(id).labels;
  const bool attached = labels.erase(name) == 0;
  if (attached) labels.insert(name);
  return {Op::set_label, message(wire::RefKind::id, id, name, attached)};
}

Write remove(Contents& contents, Id id) {
  contents.documents.erase(id);
  return {Op::remove, message(wire::RefKind::id, id)};
}

} // namespace

Contents Contents::of(Client& client) {
  Contents contents;
  Answer state = client.call(Op::state);
  const uint64_t size = state.natural();
  contents.version = state.natural();
  contents.last_id = state.natural();
  for (const Id id : client.search(message(wire::NodeKind::all))) {
    contents.documents[id] =
        read_document(client.call(Op::get, false, wire::RefKind::id, id, false));
  }
  if (Answer meta = client.call(Op::get_meta, false, "note"); meta.natural() != 0) {
    contents.meta = meta.string();
  }
  bool agrees = size == contents.documents.size();
  for (const char* text : kWords)
    agrees &= client.search(word(text)) == ids_with_word(contents, text);
  for (const char* name : kLabels) {
    agrees &= client.search(label(name)) ==
              ids_where(contents, [&](const Document& d) { return d.labels.contains(name); });
  }
  if (!agrees) throw std::runtime_error("The index's size or searches contradict its documents.");
  return contents;
}

Write Write::any(Contents& contents, Random& random) {
  constexpr uint64_t kKeys = 40;
  const uint64_t kind = contents.documents.empty() ? 0 : random.below(8);
  if (kind < 4) {
    const uint64_t count = 1 + random.below(3);
    Message arguments = message(false, count);
    for (uint64_t i = 0; i < count; ++i) {
      const uint64_t key = random.below(kKeys);
      arguments.add(entry(contents, random, message(1, false, key), key));
    }
    return {Op::add, arguments};
  }
  const Id id = random.among(contents.documents).first;
  if (kind == 4) return remove(contents, id);
  if (kind < 7) return set_label(contents, id, random.among(kLabels));
  contents.meta = std::to_string(random.bits());
  return {Op::set_meta, message("note", contents.meta)};
}

Write Write::heavy(Contents& contents, Random& random, size_t documents) {
  Message arguments = message(false, documents);
  for (size_t i = 0; i < documents; ++i) {
    const uint64_t key = 1000 + random.below(200);
    arguments.add(entry(contents, random, heavy_key(key), key));
  }
  return {Op::add, arguments};
}

Write Write::label_newest(Contents& contents) {
  return set_label(contents, contents.last_id, "kept");
}

std::vector<Write> Write::thinning(Contents& contents) {
  std::vector<Write> writes;
  for (const Id id : ids_where(contents, [](const Document& /*any*/) { return true; })) {
    writes.push_back(writes.size() % 2 == 0 ? remove(contents, id)
                                            : set_label(contents, id, "kept"));
  }
  return writes;
}

} // namespace rockchuck::test
