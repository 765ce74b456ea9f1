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

  /** A line: "count" or "newest", a shape, then its queries' words; tabs part them. */
  private final class QueryClass implements Timer.Work {
    private final boolean count;
    private final List<Query> queries;
    private final long[] answers;

    QueryClass(String line) {
      String[] cells = line.split("\t");
      count = cells[0].equals("count");
      queries =
          Arrays.stream(cells).skip(2).map(words -> build(cells[1], words.split(" "))).toList();
      answers = new long[queries.size()];
    }

    @Override
    public int size() {
      return answers.length;
    }

    @Override
    public void round() throws IOException {
      for (int i = 0; i < answers.length; i++) {
        answers[i] = count ? searcher.count(queries.get(i)) : newest(queries.get(i));
      }
    }

    @Override
    public String answers() {
      return Arrays.toString(answers);
    }
  }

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
      Searcher searcher = new Searcher(reader);
      return Timer.untilWarm(
          Files.readAllLines(classes).stream().map(l -> searcher.new QueryClass(l)).toList(),
          seconds);
    }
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
