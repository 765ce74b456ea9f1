import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.*;
import java.util.function.Supplier;

/** Times classes of calls by the method of src/timing.ts. */
final class Timer {
  private static final int MOST_SWEEPS = 12;
  private static final double GAIN = 1.1;
  private static final double QUIET_SHARE = 0.05;

  interface Round {
    void run() throws IOException;
  }

  /** A class of `size` calls. A round makes each once, and `answers` has its results as JSON. */
  record Work(int size, Round round, Supplier<String> answers) {}

  private static double now() {
    return System.nanoTime() / 1e9;
  }

  /**
   * Each new index sends some code back to the compiler. So all classes are timed again and again,
   * until none gains and the compiler's threads are quiet, and each keeps its best time.
   */
  static String untilWarm(List<Work> all, double seconds) throws IOException {
    var threads = ManagementFactory.getThreadMXBean();
    double[] best = new double[all.size()];
    Arrays.fill(best, Double.POSITIVE_INFINITY);
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
      long allBefore = Loader.cpuNanos();
      long ownBefore = threads.getCurrentThreadCpuTime();
      boolean gained = false;
      for (int i = 0; i < best.length; i++) {
        double micros = micros(all.get(i), seconds);
        gained |= micros * GAIN < best[i];
        best[i] = Math.min(best[i], micros);
      }
      long own = threads.getCurrentThreadCpuTime() - ownBefore;
      if (!gained && Loader.cpuNanos() - allBefore - own < own * QUIET_SHARE) break;
    }
    StringJoiner json = new StringJoiner(",", "[", "]");
    for (int i = 0; i < best.length; i++) {
      json.add("{\"micros\":%s,\"answers\":%s}".formatted(best[i], all.get(i).answers.get()));
    }
    return json.toString();
  }

  private static double micros(Work work, double seconds) throws IOException {
    List<Double> rounds = new ArrayList<>();
    double end = now() + seconds;
    do {
      double start = now();
      work.round.run();
      rounds.add(now() - start);
    } while (now() < end);
    List<Double> warm = rounds.stream().skip((rounds.size() + 1) / 3).sorted().toList();
    return warm.get((warm.size() - 1) / 2) * 1e6 / work.size();
  }
}
