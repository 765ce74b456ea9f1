import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.lucene.codecs.lucene103.Lucene103Codec;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.store.*;

/** Writes Lucene indexes, newest document first, so that a search may stop at its tenth hit. */
final class Loader {
  private record Entry(String label, String text, String stored) {}

  /** Commits without syncing, which is Lucene's nearest match to relaxed durability. */
  private static final class Unsynced extends FilterDirectory {
    Unsynced(Directory directory) {
      super(directory);
    }

    @Override
    public void sync(Collection<String> names) {}

    @Override
    public void syncMetaData() {}
  }

  private final List<Entry> entries = new ArrayList<>();
  private final AsciiTokens tokens = new AsciiTokens();
  private final Field label = new StringField("label", "", Field.Store.NO);
  private final Field stored = new StoredField("stored", "");
  private final Field text;

  /** A line is a label, the text to index and, if it differs, the text to store; NULs part them. */
  Loader(Path documents) throws IOException {
    try (var lines = Files.lines(documents)) {
      lines.forEach(
          line -> {
            String[] parts = line.split("\0", -1);
            entries.add(new Entry(parts[0].intern(), parts[1], parts[parts.length - 1]));
          });
    }
    FieldType type = new FieldType(TextField.TYPE_NOT_STORED);
    type.setOmitNorms(true);
    text = new Field("text", tokens, type);
  }

  static IndexWriterConfig config(String compression) {
    // Only neighbours merge under this policy, so documents keep their order.
    LogMergePolicy merges = new LogByteSizeMergePolicy();
    merges.setNoCFSRatio(0);
    return new IndexWriterConfig()
        .setCodec(new Lucene103Codec(Lucene103Codec.Mode.valueOf(compression)))
        .setMergePolicy(merges)
        .setUseCompoundFile(false)
        .setRAMBufferSizeMB(256)
        .setCommitOnClose(false);
  }

  static long cpuNanos() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
  }

  /** Stops early after `seconds`. Merges still running at the end are dropped, not waited for. */
  String load(Path path, boolean store, String compression, int batch, double seconds)
      throws IOException {
    List<Field> fields = store ? List.of(text, label, stored) : List.of(text, label);
    System.gc();
    long cpu = cpuNanos();
    long start = System.nanoTime();
    int added = 0;
    try (Directory directory = new MMapDirectory(path)) {
      try (IndexWriter writer = new IndexWriter(new Unsynced(directory), config(compression))) {
        for (Entry entry : entries.reversed()) {
          tokens.setText(entry.text);
          label.setStringValue(entry.label);
          stored.setStringValue(entry.stored);
          writer.addDocument(fields);
          if (++added % batch != 0) continue;
          writer.commit();
          if (System.nanoTime() - start > seconds * 1e9) break;
        }
        writer.commit();
      }
      directory.sync(SegmentInfos.readLatestCommit(directory).files(true));
    }
    double elapsed = (System.nanoTime() - start) / 1e9;
    return "{\"documents\":%s,\"seconds\":%s,\"cpuSeconds\":%s}"
        .formatted(added, elapsed, (cpuNanos() - cpu) / 1e9);
  }

  static void compact(Path path, String compression) throws IOException {
    try (Directory directory = new MMapDirectory(path);
        IndexWriter writer = new IndexWriter(directory, config(compression))) {
      writer.forceMerge(1);
      writer.commit();
    }
  }

  static void delete(Path path, Path ids) throws IOException {
    IndexWriterConfig config = config("BEST_SPEED").setMergePolicy(NoMergePolicy.INSTANCE);
    try (Directory directory = new MMapDirectory(path);
        IndexWriter writer = new IndexWriter(directory, config);
        DirectoryReader reader = DirectoryReader.open(writer)) {
      for (String id : Files.readAllLines(ids)) {
        writer.tryDeleteDocument(reader, reader.maxDoc() - Integer.parseInt(id));
      }
      writer.commit();
    }
  }
}
