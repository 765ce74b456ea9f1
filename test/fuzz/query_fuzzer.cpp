// Requests that read, run against a small index of sealed and live segments. Whatever they say, the
// index is sound, so CORRUPT is no answer; and a query's count, searches and page must agree.
//
// Each byte of the input is a small number or a word, or else begins any number or any string. So
// a mutation seldom puts the rest of the request out of step.
#include "commit/session.h"
#include "exercise.h"
#include "storage/reader.h"
#include "wire/reads.h"

namespace rockchuck::fuzz {
namespace {

using test::kInfinity;
using test::message;
using test::Message;
using wire::Op;

constexpr uint8_t kFirstWord = 128;
constexpr uint8_t kAnyNumber = 254;
constexpr uint8_t kAnyString = 255; // a count of units follows
constexpr std::array<std::string_view, 24> kStrings = {
    "body",    "title",  "tag",         "size", "date",   "new",
    "seen",    "",       "the",         "ash",  "ashen",  "birch",
    "elm",     "éclair", "森",          "oak",  "a",      "b",
    "the ash", "ash b",  "the ash elm", "?",    "absent", "the ash the ash elm oak the the oak"};

Message decode(Bytes input) {
  Message decoded;
  const auto take = [&](size_t count) {
    std::string taken(text_of(input.first(std::min(count, input.size()))));
    input = input.subspan(taken.size());
    taken.resize(count);
    return taken;
  };
  while (!input.empty()) {
    const auto byte = static_cast<uint8_t>(take(1)[0]);
    if (byte == kAnyNumber) {
      decoded.add(load<double>(take(sizeof(double)).data()));
    } else if (byte == kAnyString) {
      const auto units = static_cast<uint8_t>(take(1)[0]);
      decoded.add(units);
      for (size_t i = 0; i < units; ++i) decoded.text += load<char16_t>(take(2).data());
    } else if (byte >= kFirstWord) {
      decoded.add(kStrings[(byte - kFirstWord) % kStrings.size()]);
    } else {
      decoded.add(byte);
    }
  }
  return decoded;
}

// A number that is the length of the word that comes next in the text is taken to be that word.
std::string encode(const Message& request) {
  std::string input;
  std::u16string_view text = request.text;
  for (const double number : request.numbers) {
    const auto* found = std::ranges::find_if(kStrings, [&](std::string_view string) {
      const Message own = message(string);
      return !string.empty() && own.numbers[0] == number && text.starts_with(own.text);
    });
    if (found != kStrings.end()) {
      input += static_cast<char>(kFirstWord + (found - kStrings.begin()));
      text.remove_prefix(static_cast<size_t>(number));
    } else if (number < 0) {
      input += static_cast<char>(kAnyNumber);
      input += text_of(object_bytes(number));
    } else {
      input += static_cast<char>(number);
    }
  }
  return input;
}

// It has no maintenance, so it stays as it was made.
class SampleIndex {
public:
  SampleIndex() {
    commit::Writer writer(store_);
    commit::Batch fields;
    sample_catalog().put_ops(fields.ops);
    for (const Sample& sample : {Sample{300}, Sample{3000, 20}, Sample{600, 1, 4}}) {
      commit::Writer::Session session(writer);
      const Id next_id = session.view().totals().next_id;
      next_id == 1 ? session.stage(fields) : session.seal_tail();
      session.stage({sample.commit(next_id), 0, sample.docs});
      session.publish_and_end();
    }
  }

  test::Answer read(Op op, const Message& arguments) {
    const storage::Reader::Pin pin(reader_);
    wire::Request request = arguments.request();
    wire::Reply reply;
    wire::run_read(op, pin.view(), request, reply);
    return test::Answer(std::move(reply));
  }
  // The query at the start of `request`, without what follows it.
  Message query_in(const Message& request) {
    const storage::Reader::Pin pin(reader_);
    const Arena::Scope scope(pin.view().work().nodes);
    wire::Request rest = request.request();
    wire::read_query(rest, pin.view().work().nodes);
    Message query = request;
    query.numbers.resize(query.numbers.size() - rest.numbers().size());
    query.text.resize(query.text.size() - rest.text().size());
    return query;
  }

private:
  test::Scratch scratch_;
  storage::Store store_{scratch_.path(), {}};
  storage::Reader reader_{store_};
};

void check_agreement(SampleIndex& index, const Message& query) {
  const auto search = [&](const Message& asked, double limit, bool oldest) {
    return index.read(Op::search, message(asked, limit, oldest, 0, kInfinity)).naturals();
  };
  std::vector<Id> ids = search(query, kInfinity, true);
  require(std::ranges::adjacent_find(ids, std::greater_equal()) == ids.end(), "ids rise");
  require(index.read(Op::count, message(query, false)).natural() == ids.size(), "count agrees");

  // `typed` keeps a query whose words are all dropped from being dropped itself.
  const Message opposite = message(wire::NodeKind::negation, wire::NodeKind::typed, query);
  static const size_t everything = search(message(wire::NodeKind::all), kInfinity, true).size();
  require(index.read(Op::count, message(opposite, false)).natural() == everything - ids.size(),
          "its negation matches the rest");

  std::ranges::reverse(ids);
  ids.resize(std::min<size_t>(ids.size(), 7));
  require(search(query, 7, false) == ids, "the newest are the last of the oldest");
}

} // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> seeds;
  const auto add = [&](Op op, const auto&... parts) {
    seeds.push_back(encode(message(op, parts...)));
  };
  for (const Message& query : sample_queries()) {
    add(Op::search, query, 10, false, 0, 120);
    add(Op::count, query, true, "tag");
    add(Op::page, query, 5, 1, false, false, 0, 2, "size", true, "tag", false, true, "tag", 1,
        "body", false);
    using wire::SummaryKind;
    add(Op::aggregate, query, 0, 2, SummaryKind::top, "tag", 3, 2, SummaryKind::stats, "size",
        SummaryKind::distinct, "body", SummaryKind::histogram, "date", wire::Interval::month, 1,
        SummaryKind::percentiles, "size", 1, 50);
    add(Op::explain, query);
    add(Op::label_counts, query, "a");
    add(Op::highlight, query, "body", "the ash the ash elm oak the the oak");
  }
  add(Op::scan, 1, true, "ash", true, 1, false, 9, false, true, 20, false);
  add(Op::id_of, 2, true, "the", false, 44);
  add(Op::get, wire::RefKind::id, 7, true, 1, "size");
  return seeds;
}

void try_input(Bytes input) {
  if (input.empty()) return;
  static SampleIndex index;
  const auto op = static_cast<Op>(input[0] % wire::kOpKinds.size());
  if (wire::kind_of(op) != wire::OpKind::read && wire::kind_of(op) != wire::OpKind::lookup) return;
  const Message request = decode(input.subspan(1));
  const auto refusals = {Code::misuse, Code::parse, Code::limit, Code::mismatch};
  is_accepted(refusals, [&] { index.read(op, request); });
  if (op == Op::search)
    is_accepted(refusals, [&] { check_agreement(index, index.query_in(request)); });
}

} // namespace rockchuck::fuzz
