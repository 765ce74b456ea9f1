// A trivial model of all that an index holds, and seeded writes that change both alike.
#pragma once

#include <set>

#include "client.h"
#include "random.h"

namespace rockchuck::test {

struct Contents {
  struct Document {
    uint64_t key; // its last part
    std::string body;
    std::set<std::string> labels;

    bool operator==(const Document&) const = default;
  };

  uint64_t version = 0;
  Id last_id = 0;
  std::map<Id, Document> documents;
  std::string meta;

  bool operator==(const Contents&) const = default;

  // Throws if the index's count or searches disagree with the documents that it returns.
  static Contents of(Client& client);
};

// Each is a request that changes something, and has been applied to `contents` but for the version.
struct Write {
  wire::Op op;
  Message arguments;

  static Write any(Contents& contents, Random& random);
  static Write heavy(Contents& contents, Random& random, size_t documents);
  static Write label_newest(Contents& contents);
  // Deletes every other document, and labels the rest.
  static std::vector<Write> thinning(Contents& contents);
};

} // namespace rockchuck::test
