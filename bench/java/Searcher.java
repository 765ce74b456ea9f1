import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.store.*;
import org.apache.lucene.util.Bits;

/** Times classes of queries on an index of one segment, by the method of src/timing.ts. */
final class Searcher {
  private static final int LIMIT = 10;
  private static final int MOST_SWEEPS = 12;
  private static final double GAIN = 1.1;
  private static final double QUIET_SHARE = 0.05;

  private record QueryClass(boolean count, List<Query> queries) {}

  private record Timed(double micros, long[] answers) {
    @Override
    public String toString() {
      return "{\"micros\":%s,\"answers\":%s}".formatted(micros, Arrays.toString(answers));
    }
  }

  private final IndexSearcher searcher;
  private final LeafReaderContext segment;

  private Searcher(DirectoryReader reader) {
    if (reader.leaves().size() != 1) throw new IllegalStateException("expected one segment");
    searcher = new IndexSearcher(reader);
    searcher.setQueryCache(null);
    segment = reader.leaves().getFirst();
  }

  /** A line is a class: "count" or "newest", a shape, then its queries' words; tabs part them. */
  static String time(Path path, Path classes, double seconds) throws IOException {
    try (Directory directory = new MMapDirectory(path);
        DirectoryReader reader = DirectoryReader.open(directory)) {
      List<QueryClass> all = Files.readAllLines(classes).stream().map(Searcher::parse).toList();
      return Arrays.toString(new Searcher(reader).timeUntilWarm(all, seconds));
    }
  }

  private static QueryClass parse(String line) {
    String[] cells = line.split("\t");
    return new QueryClass(
        cells[0].equals("count"),
        Arrays.stream(cells).skip(2).map(words -> build(cells[1], words.split(" "))).toList());
  }

  private static Query build(String shape, String[] words) {
    if (shape.equals("phrase")) return new PhraseQuery("text", words);
    if (shape.equals("prefix")) return new PrefixQuery(new Term("text", words[0]));
    BooleanQuery.Builder query = new BooleanQuery.Builder();
    for (int i = 0; i < words.length; i++) {
      String field = shape.equals("label") && i == 1 ? "label" : "text";
      Occur occur = shape.equals("or") ? Occur.SHOULD : Occur.FILTER;
      if (shape.equals("not") && i == 1) occur = Occur.MUST_NOT;
      query.add(new TermQuery(new Term(field, words[i])), occur);
    }
    return words.length == 1 ? query.build().clauses().getFirst().query() : query.build();
  }

  /** The sum of the newest ten ids. Pulls on the iterator itself: no scores, collector or heap. */
  private long newest(Query query) throws IOException {
    Weight weight = searcher.createWeight(searcher.rewrite(query), ScoreMode.COMPLETE_NO_SCORES, 1);
    Scorer scorer = weight.scorer(segment);
    if (scorer == null) return 0;
    DocIdSetIterator hits = scorer.iterator();
    Bits live = segment.reader().getLiveDocs();
    long sum = 0;
    for (int found = 0; found < LIMIT && hits.nextDoc() != DocIdSetIterator.NO_MORE_DOCS; ) {
      if (live != null && !live.get(hits.docID())) continue;
      sum += segment.reader().maxDoc() - hits.docID();
      found++;
    }
    return sum;
  }

  private long answer(QueryClass each, int i) throws IOException {
    Query query = each.queries.get(i);
    return each.count ? searcher.count(query) : newest(query);
  }

  private static double now() {
    return System.nanoTime() / 1e9;
  }

  /**
   * Each new index sends some code back to the compiler. So all classes are timed again and again,
   * until none gains and the compiler's threads are quiet, and each keeps its best time.
   */
  private Timed[] timeUntilWarm(List<QueryClass> all, double seconds) throws IOException {
    var threads = ManagementFactory.getThreadMXBean();
    Timed[] best = new Timed[all.size()];
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
      long allBefore = Loader.cpuNanos();
      long ownBefore = threads.getCurrentThreadCpuTime();
      boolean gained = false;
      for (int i = 0; i < best.length; i++) {
        Timed timed = time(all.get(i), seconds);
        gained |= best[i] == null || timed.micros * GAIN < best[i].micros;
        if (best[i] == null || timed.micros < best[i].micros) best[i] = timed;
      }
      long own = threads.getCurrentThreadCpuTime() - ownBefore;
      if (!gained && Loader.cpuNanos() - allBefore - own < own * QUIET_SHARE) break;
    }
    return best;
  }

  private Timed time(QueryClass each, double seconds) throws IOException {
    long[] answers = new long[each.queries.size()];
    List<Double> rounds = new ArrayList<>();
    double end = now() + seconds;
    do {
      double start = now();
      for (int i = 0; i < answers.length; i++) answers[i] = answer(each, i);
      rounds.add(now() - start);
    } while (now() < end);
    List<Double> warm = rounds.stream().skip((rounds.size() + 1) / 3).sorted().toList();
    return new Timed(warm.get((warm.size() - 1) / 2) * 1e6 / answers.length, answers);
  }
}
