package org.kegver.protocols.internal.offload.server;

import io.grpc.Status;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;
import org.kegver.protocols.internal.offload.OffloadMethod;

/**
 * A server's counters. Every client may read them, so none is about one client or one key.
 *
 * <p>Micrometer's Prometheus registry would add about 250 ms to a server's start and 3.7 MB of
 * jars, and the times would still need our own counters, since they must be rounded.
 */
final class OffloadMetrics {
  private static final String PREFIX = "kegver_offload_";
  private static final double NANOS_PER_SECOND = 1e9;

  private final Map<String, LongAdder> calls = new ConcurrentSkipListMap<>();
  private final LongAdder callNanos = new LongAdder();
  private final LongAdder items = new LongAdder();
  private final LongAdder busyNanos = new LongAdder();

  void ended(OffloadMethod kind, Status.Code code, long nanos) {
    String labels = "{method=\"" + kind.method().getBareMethodName() + "\",code=\"" + code + "\"}";
    calls.computeIfAbsent(labels, unused -> new LongAdder()).increment();
    callNanos.add(nanos);
  }

  void computed(long nanos) {
    items.increment();
    busyNanos.add(nanos);
  }

  String text(OffloadServerSettings settings, int waiting) {
    StringBuilder text = new StringBuilder();
    head(text, "calls_total", "Calls that have ended, by method and gRPC status.");
    calls.forEach(
        (labels, count) -> text.append(PREFIX + "calls_total" + labels + " " + count + "\n"));
    line(
        text,
        "call_seconds_total",
        "Time from those calls' arrival to their end.",
        seconds(callNanos));
    line(text, "items_total", "Powers and roots computed.", items);
    line(text, "busy_seconds_total", "Time that workers spent on them.", seconds(busyNanos));
    line(text, "waiting_items", "Items in the queue.", waiting);
    line(text, "queue_capacity_items", "Items that the queue can hold.", settings.queue());
    line(text, "workers", "Threads that compute.", settings.workers());
    return text.toString();
  }

  /** Rounds to a tenth of a second, so that a client cannot time another client's operation. */
  private static String seconds(LongAdder nanos) {
    return String.format(Locale.ROOT, "%.1f", nanos.sum() / NANOS_PER_SECOND);
  }

  private static void line(StringBuilder text, String name, String help, Object value) {
    head(text, name, help);
    text.append(PREFIX + name + " " + value + "\n");
  }

  private static void head(StringBuilder text, String name, String help) {
    text.append("# HELP " + PREFIX + name + " " + help + "\n");
    text.append("# TYPE " + PREFIX + name + (name.endsWith("_total") ? " counter\n" : " gauge\n"));
  }
}
