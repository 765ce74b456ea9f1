import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;

/**
 * The rule of FTS5's ascii tokeniser as one reused stream, with no Reader and no filter chain: a
 * token is a run of ASCII letters, digits and non-ASCII characters. A tab ends a field, and no
 * phrase crosses it.
 */
final class AsciiTokens extends TokenStream {
  /** Lucene refuses a term of over 32 KiB. No query has a word nearly this long. */
  private static final int MAX_LENGTH = 255;

  private static final char[] FOLDED = new char[128];

  static {
    for (char c = 0; c < FOLDED.length; c++) {
      if (Character.isLetterOrDigit(c)) FOLDED[c] = Character.toLowerCase(c);
    }
  }

  private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
  private final PositionIncrementAttribute step = addAttribute(PositionIncrementAttribute.class);
  private final char[] buffer = term.resizeBuffer(MAX_LENGTH);
  private String text;
  private int at;

  void setText(String text) {
    this.text = text;
    at = 0;
  }

  @Override
  public boolean incrementToken() {
    int length = 0;
    int increment = 1;
    for (; at < text.length(); at++) {
      char c = text.charAt(at);
      char folded = c < FOLDED.length ? FOLDED[c] : c;
      if (folded != 0) {
        if (length < MAX_LENGTH) buffer[length++] = folded;
      } else if (length > 0) {
        break;
      } else if (c == '\t') {
        increment++;
      }
    }
    term.setLength(length);
    step.setPositionIncrement(increment);
    return length > 0;
  }
}
