import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.store.*;
import org.apache.lucene.util.Bits;

/** Classes of queries on an index of one segment. */
final class Searcher {
  private static final int LIMIT = 10;

  private final IndexSearcher searcher;
  private final LeafReaderContext segment;

  private Searcher(DirectoryReader reader) {
    searcher = new IndexSearcher(reader);
    searcher.setQueryCache(null);
    segment = onlySegment(reader);
  }

  static LeafReaderContext onlySegment(DirectoryReader reader) {
    if (reader.leaves().size() != 1) throw new IllegalStateException("expected one segment");
    return reader.leaves().getFirst();
  }

  static String time(Path path, Path classes, double seconds) throws IOException {
    try (Directory directory = new MMapDirectory(path);
        DirectoryReader reader = DirectoryReader.open(directory)) {
      var all = Files.readAllLines(classes).stream().map(new Searcher(reader)::parse).toList();
      return Timer.untilWarm(all, seconds);
    }
  }

  /** A line is a class: "count" or "newest", a shape, then its queries' words; tabs part them. */
  private Timer.Work parse(String line) {
    String[] cells = line.split("\t");
    boolean count = cells[0].equals("count");
    List<Query> queries =
        Arrays.stream(cells).skip(2).map(words -> build(cells[1], words.split(" "))).toList();
    long[] answers = new long[queries.size()];
    Timer.Round round =
        () -> {
          for (int i = 0; i < answers.length; i++) {
            answers[i] = count ? searcher.count(queries.get(i)) : newest(queries.get(i));
          }
        };
    return new Timer.Work(answers.length, round, () -> Arrays.toString(answers));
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
}
