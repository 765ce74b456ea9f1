// Writes what stored_labels.h describes.
#include <map>

#include "codec/dictionary_writer.h"
#include "labels/lookup.h"
#include "sealed/segment_writer.h"
#include "sealed/stored_labels.h"

namespace rockchuck::sealed {
namespace {

// The members of labels are read once each here, so there is little point in keeping them.
constexpr size_t kMergeLabelCacheBytes = size_t{4} << 20;

struct Patch {
  Id id;
  bool attached;
};

// By label, in order of id.
using Patches = std::map<std::string, std::vector<Patch>, std::less<>>;

void keep_last_of_each_id(std::vector<Patch>& patches) {
  // Relabelling leaves a few long runs in order, which are cheaper to merge than to sort.
  const auto by_id = [](const Patch& a, const Patch& b) { return a.id < b.id; };
  auto sorted = std::is_sorted_until(patches.begin(), patches.end(), by_id);
  for (int runs = 0; sorted != patches.end(); ++runs) {
    const auto end = runs < 8 ? std::is_sorted_until(sorted, patches.end(), by_id) : patches.end();
    if (runs == 8) std::stable_sort(sorted, end, by_id);
    std::inplace_merge(patches.begin(), std::exchange(sorted, end), end, by_id);
  }
  const auto kept = std::unique(patches.rbegin(), patches.rend(),
                                [](const Patch& a, const Patch& b) { return a.id == b.id; });
  patches.erase(patches.begin(), kept.base());
}

// The inputs' changes to older documents, less those that their segments already include.
Patches gather_patches(const segment::SegmentList& list, std::span<const MergeInput> inputs) {
  const Id first_id = inputs.front().segment().placement().first_id;
  Patches patches;
  for (const MergeInput& input : inputs) {
    const segment::Segment& source = input.segment();
    const auto is_needed = [&](Id id) {
      const segment::Placement& target = list[list.segment_at(id)].placement();
      return id < target.first_id ? !list.is_from_start()
                                  : target.settled < source.placement().sequence;
    };
    std::optional<std::string> previous;
    source.label_names({}, [&](std::string_view label, bool changed) {
      if (!changed || previous == label) return;
      previous = label;
      std::vector<Patch>* own = nullptr;
      source.changes_to(label, 0, first_id, 0, [&](Id id, bool attached) {
        if (!is_needed(id)) return;
        if (own == nullptr) own = &patches[std::string(label)];
        own->push_back({id, attached});
      });
    });
  }
  for (auto& [label, own] : patches) keep_last_of_each_id(own);
  return patches;
}

std::vector<Id> ids_of(const Patches& patches) {
  std::vector<Id> ids;
  for (const auto& [label, own] : patches) {
    for (const Patch& patch : own) ids.push_back(patch.id);
  }
  if (!std::ranges::is_sorted(ids)) std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

class LabelWriter {
public:
  LabelWriter(codec::Sink& sink, Doc docs, size_t patches)
      : sink_(sink), dictionary_(sink), doc_sets_(docs), patch_sets_(patches) {}

  void add(std::string_view label, LabelRole role, std::span<const Doc> rows) {
    if (rows.empty()) return;
    padded_.clear();
    padded_.append(bytes_of(label));
    const uint32_t ordinal =
        dictionary_.add(text_of(padded_.view()), static_cast<FieldId>(role), rows, {});
    // Rows that had the same set before this label have the same set after it.
    const size_t first_new = parents_.size();
    for (const Doc row : rows) {
      uint32_t& set = (role == LabelRole::own ? doc_sets_ : patch_sets_)[row];
      if (newest_child_[set] < first_new) {
        newest_child_[set] = static_cast<uint32_t>(parents_.size());
        newest_child_.push_back(0);
        parents_.push_back(set);
        labels_.push_back(ordinal);
      }
      set = newest_child_[set];
    }
  }

  void finish(Buffer& contents) {
    dictionary_.finish(contents);
    put_varint(contents, codec::ColumnWriter::write(doc_sets_, sink_));
    put_varint(contents, codec::ColumnWriter::write(patch_sets_, sink_));
    put_varint(contents, parents_.size());
    put_varint(contents, codec::ColumnWriter::write(parents_, sink_));
    put_varint(contents, codec::ColumnWriter::write(labels_, sink_));
  }

private:
  codec::Sink& sink_;
  codec::DictionaryWriter dictionary_;
  Buffer padded_;
  std::vector<uint32_t> doc_sets_;
  std::vector<uint32_t> patch_sets_;
  // By set.
  std::vector<uint32_t> parents_{0};
  std::vector<uint32_t> labels_{0};
  std::vector<uint32_t> newest_child_{0};
};

} // namespace

Doc write_labels(labels::LabelCache& cache, std::span<const MergeInput> inputs, Doc docs,
                 codec::Sink& sink, Buffer& contents) {
  const Patches patches = gather_patches(cache.segments(), inputs);
  const std::vector<Id> patched = ids_of(patches);
  codec::IdMapWriter ids;
  for (const Id id : patched) ids.add(id);
  ids.finish(sink, contents);

  std::map<std::string, std::vector<const MergeInput*>> users;
  for (const auto& [label, own] : patches) users[label];
  for (const MergeInput& input : inputs) {
    if (input.survivors() == 0) continue;
    for (std::string& label : labels::label_names(cache.segments(), input.position())) {
      users[std::move(label)].push_back(&input);
    }
  }

  LabelWriter writer(sink, docs, patched.size());
  Array<Doc> rows;
  Buffer no_lists;
  for (const auto& [label, own_inputs] : users) {
    rows.clear();
    for (const MergeInput* input : own_inputs) {
      input->append(cache.members(input->position(), label), rows, no_lists);
    }
    cache.trim(kMergeLabelCacheBytes);
    writer.add(label, LabelRole::own, rows.view());
    const auto changed = patches.find(label);
    if (changed == patches.end()) continue;
    for (const LabelRole role : {LabelRole::attached, LabelRole::detached}) {
      rows.clear();
      auto row = patched.begin();
      for (const Patch& patch : changed->second) {
        if (patch.attached != (role == LabelRole::attached)) continue;
        if (*row != patch.id && *++row != patch.id) {
          row = std::lower_bound(row, patched.end(), patch.id);
        }
        rows.push_back(static_cast<Doc>(row - patched.begin()));
      }
      writer.add(label, role, rows.view());
    }
  }
  writer.finish(contents);
  return static_cast<Doc>(patched.size());
}

} // namespace rockchuck::sealed
