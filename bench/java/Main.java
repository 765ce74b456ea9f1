import java.io.*;
import java.nio.file.Path;

/** Reads one tab-separated command a line and answers each with a line of JSON. */
final class Main {
  public static void main(String[] args) throws IOException {
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    Loader loader = null;
    for (String line; (line = commands.readLine()) != null; ) {
      String[] cells = line.split("\t");
      Path path = Path.of(cells[1]);
      String reply = "null";
      switch (cells[0]) {
        case "read" -> loader = new Loader(path);
        case "load" ->
            reply =
                loader.load(
                    path,
                    Boolean.parseBoolean(cells[2]),
                    cells[3],
                    Integer.parseInt(cells[4]),
                    Double.parseDouble(cells[5]));
        case "compact" -> Loader.compact(path, cells[2]);
        case "delete" -> Loader.delete(path, Path.of(cells[2]));
        case "time" -> reply = Searcher.time(path, Path.of(cells[2]), Double.parseDouble(cells[3]));
        case "load tickets" -> Summaries.load(path, Path.of(cells[2]));
        case "time summaries" ->
            reply = Summaries.time(path, Path.of(cells[2]), Double.parseDouble(cells[3]));
        default -> throw new IllegalArgumentException("unknown command " + cells[0]);
      }
      System.out.println(reply);
    }
  }
}
