#include "storage/manifest.h"

#include "codec/sections.h"

namespace rockchuck::storage {
namespace {

using codec::FileHeader;
using codec::FileKind;

enum class Section : uint8_t { rules = 2, counters = 4, catalog = 6, segments = 8, lineage = 10 };

SegmentEntry read_entry(ByteReader& in) {
  SegmentEntry entry{};
  entry.state = static_cast<SegmentEntry::State>(
      in.varint_up_to(static_cast<uint8_t>(SegmentEntry::State::tail)));
  entry.file = in.varint();
  entry.placement = {in.varint_up_to(kEndOfIds), in.varint_up_to(kEndOfIds), in.varint(),
                     in.varint()};
  entry.bytes = in.varint();
  entry.commits = static_cast<uint32_t>(in.varint_up_to(live::kMaxCommits));
  return entry;
}

} // namespace

bool Manifest::lists(uint64_t file) const {
  return std::ranges::find(segments, file, &SegmentEntry::file) != segments.end();
}

void Manifest::set_catalog(const segment::Catalog& catalog) {
  Buffer bytes;
  catalog.put_ops(bytes);
  catalog_ops = text_of(bytes.view());
}

segment::Catalog Manifest::catalog(std::string_view path) const {
  segment::Catalog catalog;
  catalog.apply_ops({bytes_of(catalog_ops), path});
  return catalog;
}

Buffer Manifest::encode() const {
  Buffer out;
  Buffer section;
  const auto put = [&](std::initializer_list<uint64_t> numbers) {
    for (const uint64_t number : numbers) put_varint(section, number);
  };
  const auto end_section = [&](Section tag) {
    codec::put_section(out, tag, std::exchange(section, {}));
  };
  out.append(object_bytes(FileHeader::of({FileKind::manifest, index, generation})));
  put({text::kAnalyzerVersion, rules.store_text, rules.fold_accents});
  end_section(Section::rules);
  put({next_file, totals.version, totals.documents, totals.next_id});
  end_section(Section::counters);
  put_string(section, catalog_ops);
  end_section(Section::catalog);
  put({segments.size()});
  for (const auto& [state, file, placement, bytes, commits] : segments) {
    put({static_cast<uint8_t>(state), file, placement.first_id, placement.end_id,
         placement.sequence, placement.settled, bytes, commits});
  }
  end_section(Section::segments);
  put({lineage});
  end_section(Section::lineage);
  const codec::FileIdentity identity{FileKind::manifest, index, generation};
  out.append(object_bytes(codec::checksum(identity.salt(0), out.view())));
  return out;
}

Manifest Manifest::decode(Bytes file, std::string_view path) {
  const FileHeader header = FileHeader::read(file, FileKind::manifest, path);
  const codec::FileIdentity identity{FileKind::manifest, header.index, header.number};
  const Bytes body = file.first(file.size() - sizeof(uint32_t));
  if (codec::checksum(identity.salt(0), body) != load<uint32_t>(&file[body.size()])) {
    fail_corrupt(path, "it fails its checksum");
  }
  ByteReader all(body, path);
  all.take(sizeof header);
  codec::Sections sections(all, header.format, Section::lineage);
  ByteReader& rules = sections[Section::rules];
  if (const uint64_t analyzer = rules.varint(); analyzer != text::kAnalyzerVersion) {
    fail(Code::version, std::string(path) + " uses text rules " + std::to_string(analyzer) +
                            ", and this release has rules " +
                            std::to_string(text::kAnalyzerVersion) + ". Upgrade rockchuck.");
  }
  Manifest manifest;
  manifest.index = header.index;
  manifest.generation = header.number;
  manifest.format = header.format;
  manifest.rules = {rules.varint() != 0, rules.varint() != 0};
  ByteReader& counters = sections[Section::counters];
  manifest.next_file = counters.varint();
  manifest.totals = {counters.varint(), counters.varint(), counters.varint_up_to(kEndOfIds)};
  manifest.catalog_ops = sections[Section::catalog].string();
  ByteReader& entries = sections[Section::segments];
  for (uint64_t count = entries.varint(); count > 0; --count)
    manifest.segments.push_back(read_entry(entries));
  manifest.lineage = sections.has_tags() ? sections[Section::lineage].varint() : header.index;
  return manifest;
}

std::optional<Manifest> Manifest::read(const os::Directory& directory, const char* name) {
  const os::File file = directory.open(name, os::Access::read);
  if (!file) return std::nullopt;
  return decode(file.read_all().view(), file.path());
}

void prepare_manifest(const os::Directory& directory, const Manifest& manifest) {
  directory.remove(kNextManifestName);
  NewFile next(directory, kNextManifestName);
  next.file().write(0, manifest.encode().view());
  next.file().sync();
  if (!manifest.segments.empty()) directory.sync();
  next.keep();
}

void swap_manifest(const os::Directory& directory) {
  directory.rename(kNextManifestName, kManifestName);
  directory.sync();
}

} // namespace rockchuck::storage
