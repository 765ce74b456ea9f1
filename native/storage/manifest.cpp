#include "storage/manifest.h"

namespace rockchuck::storage {
namespace {

using codec::FileHeader;
using codec::FileKind;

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
  const auto put = [&](std::initializer_list<uint64_t> numbers) {
    for (const uint64_t number : numbers) put_varint(out, number);
  };
  out.append(object_bytes(FileHeader::of({FileKind::manifest, index, generation})));
  put({text::kAnalyzerVersion, rules.store_text, rules.fold_accents, next_file, totals.version,
       totals.documents, totals.next_id});
  put_string(out, catalog_ops);
  put({segments.size()});
  for (const auto& [state, file, placement, bytes, commits] : segments) {
    put({static_cast<uint8_t>(state), file, placement.first_id, placement.end_id,
         placement.sequence, placement.settled, bytes, commits});
  }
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
  ByteReader in(body, path);
  in.take(sizeof header);
  if (const uint64_t analyzer = in.varint(); analyzer != text::kAnalyzerVersion) {
    fail(Code::version, std::string(path) + " uses text rules " + std::to_string(analyzer) +
                            ", and this release has rules " +
                            std::to_string(text::kAnalyzerVersion) + ". Upgrade rockchuck.");
  }
  Manifest manifest;
  manifest.index = header.index;
  manifest.generation = header.number;
  manifest.rules = {in.varint() != 0, in.varint() != 0};
  manifest.next_file = in.varint();
  manifest.totals = {in.varint(), in.varint(), in.varint_up_to(kEndOfIds)};
  manifest.catalog_ops = in.string();
  for (uint64_t count = in.varint(); count > 0; --count)
    manifest.segments.push_back(read_entry(in));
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
