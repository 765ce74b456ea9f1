import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.*;
import java.util.*;
import java.util.stream.Stream;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.store.*;
import org.apache.lucene.util.BytesRef;

/** The top senders and the months of tickets, counted by loops over one segment's doc values. */
final class Summaries {
  private static final int LIMIT = 10;
  private static final long DAY_MILLIS = 86_400_000;

  /** `value` is a sender, or the first millisecond of a month. */
  private record Bucket(Object value, int count) {
    @Override
    public String toString() {
      return (value instanceof String ? "[\"%s\",%s]" : "[%s,%s]").formatted(value, count);
    }
  }

  private final LeafReader segment;

  /** Where each month of the index starts, and where the last ends. */
  private final long[] monthStarts;

  private final int[] monthOfDay;

  private Summaries(DirectoryReader reader) throws IOException {
    segment = Searcher.onlySegment(reader).reader();
    DocValuesSkipper dates = segment.getDocValuesSkipper("date");
    YearMonth last = monthOf(dates.maxValue()).plusMonths(1);
    monthStarts =
        Stream.iterate(monthOf(dates.minValue()), m -> !m.isAfter(last), m -> m.plusMonths(1))
            .mapToLong(m -> m.atDay(1).atStartOfDay(ZoneOffset.UTC).toInstant().toEpochMilli())
            .toArray();
    monthOfDay = new int[dayOf(monthStarts[monthStarts.length - 1])];
    for (int month = 0; month + 1 < monthStarts.length; month++) {
      Arrays.fill(monthOfDay, dayOf(monthStarts[month]), dayOf(monthStarts[month + 1]), month);
    }
  }

  private static YearMonth monthOf(long millis) {
    return YearMonth.from(Instant.ofEpochMilli(millis).atZone(ZoneOffset.UTC));
  }

  /** A line is a sender, a date and a text; NULs part them. Postings hold documents alone. */
  static void load(Path path, Path tickets) throws IOException {
    FieldType type = new FieldType(TextField.TYPE_NOT_STORED);
    type.setOmitNorms(true);
    type.setIndexOptions(IndexOptions.DOCS);
    AsciiTokens tokens = new AsciiTokens();
    Field sender = new SortedDocValuesField("sender", new BytesRef());
    Field date = NumericDocValuesField.indexedField("date", 0);
    List<Field> fields = List.of(new Field("text", tokens, type), sender, date);
    try (Directory directory = new MMapDirectory(path);
        IndexWriter writer = new IndexWriter(directory, Loader.config("BEST_SPEED"));
        var lines = Files.newBufferedReader(tickets)) {
      for (String line; (line = lines.readLine()) != null; ) {
        String[] parts = line.split("\0", -1);
        sender.setBytesValue(new BytesRef(parts[0]));
        date.setLongValue(Long.parseLong(parts[1]));
        tokens.setText(parts[2]);
        writer.addDocument(fields);
      }
      writer.forceMerge(1);
      writer.commit();
    }
  }

  static String time(Path path, Path classes, double seconds) throws IOException {
    try (Directory directory = new MMapDirectory(path);
        DirectoryReader reader = DirectoryReader.open(directory)) {
      var all = Files.readAllLines(classes).stream().map(new Summaries(reader)::parse).toList();
      return Timer.untilWarm(all, seconds);
    }
  }

  /** A line is a class: "top" or "months", then its words, or "*" for all; tabs part them. */
  private Timer.Work parse(String line) {
    String[] cells = line.split("\t");
    boolean isTop = cells[0].equals("top");
    List<Term> words =
        Arrays.stream(cells).skip(1).map(w -> w.equals("*") ? null : new Term("text", w)).toList();
    Object[] answers = new Object[words.size()];
    Timer.Round round =
        () -> {
          for (int i = 0; i < answers.length; i++) {
            answers[i] = isTop ? top(words.get(i)) : months(words.get(i));
          }
        };
    return new Timer.Work(answers.length, round, () -> Arrays.toString(answers));
  }

  // Each count has a loop for a word and one for all, so that the compiler sees one kind of
  // iterator in each, and inlines it.

  private List<Bucket> top(Term word) throws IOException {
    SortedDocValues senders = segment.getSortedDocValues("sender");
    int[] counts = new int[senders.getValueCount()];
    if (word == null) countAllSenders(senders, counts);
    else countSenders(segment.postings(word, PostingsEnum.NONE), senders, counts);

    int[] best = new int[LIMIT + 1];
    int found = 0;
    for (int ord = 0; ord < counts.length; ord++) {
      if (counts[ord] == 0) continue;
      int at = found;
      for (; at > 0 && counts[best[at - 1]] < counts[ord]; at--) best[at] = best[at - 1];
      best[at] = ord;
      if (found < LIMIT) found++;
    }
    List<Bucket> buckets = new ArrayList<>(found);
    for (int i = 0; i < found; i++) {
      buckets.add(new Bucket(senders.lookupOrd(best[i]).utf8ToString(), counts[best[i]]));
    }
    return buckets;
  }

  private void countAllSenders(SortedDocValues senders, int[] counts) throws IOException {
    for (int doc = 0, end = segment.maxDoc(); doc < end; doc++) {
      if (senders.advanceExact(doc)) counts[senders.ordValue()]++;
    }
  }

  private static void countSenders(PostingsEnum hits, SortedDocValues senders, int[] counts)
      throws IOException {
    for (int doc; (doc = hits.nextDoc()) != DocIdSetIterator.NO_MORE_DOCS; ) {
      if (senders.advanceExact(doc)) counts[senders.ordValue()]++;
    }
  }

  private List<Bucket> months(Term word) throws IOException {
    NumericDocValues dates = segment.getNumericDocValues("date");
    int[] counts = new int[monthStarts.length - 1];
    if (word == null) countAllMonths(dates, counts);
    else countMonths(segment.postings(word, PostingsEnum.NONE), dates, counts);

    List<Bucket> buckets = new ArrayList<>(counts.length);
    for (int month = 0; month < counts.length; month++) {
      if (counts[month] > 0) buckets.add(new Bucket(monthStarts[month], counts[month]));
    }
    return buckets;
  }

  private void countAllMonths(NumericDocValues dates, int[] counts) throws IOException {
    for (int doc = 0, end = segment.maxDoc(); doc < end; doc++) {
      if (dates.advanceExact(doc)) counts[monthAt(dates.longValue())]++;
    }
  }

  private void countMonths(PostingsEnum hits, NumericDocValues dates, int[] counts)
      throws IOException {
    for (int doc; (doc = hits.nextDoc()) != DocIdSetIterator.NO_MORE_DOCS; ) {
      if (dates.advanceExact(doc)) counts[monthAt(dates.longValue())]++;
    }
  }

  /** A table lookup, which unlike a search has no branch for a late ticket to mispredict. */
  private int monthAt(long millis) {
    return monthOfDay[dayOf(millis)];
  }

  private int dayOf(long millis) {
    return (int) ((millis - monthStarts[0]) / DAY_MILLIS);
  }
}
