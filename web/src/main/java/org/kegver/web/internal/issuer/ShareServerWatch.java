package org.kegver.web.internal.issuer;

import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.kegver.protocols.sibling.status.ClusterStatus;
import org.kegver.sibling.base.Text;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/**
 * Probes the servers of each shared CA key in the background, so that no reader waits for them. An
 * earlier CA's key signs its CRL, and so counts until the CA's last certificate expires.
 */
@Component
public final class ShareServerWatch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ShareServerWatch.class);
  private static final int PAUSE_SECONDS = 2;

  /** The last news of one CA's key. The CA's name is safe to print. */
  public record Report(String caId, String caName, boolean isPresentCa, ClusterStatus status) {}

  private record Watched(SharedCaKey key, String caId, boolean isPresentCa, Instant until) {
    Report report() {
      String name = Text.printable(key.chain().get(0).getSubjectX500Principal().getName());
      return new Report(caId, name, isPresentCa, key.status());
    }
  }

  private final List<Watched> watched = new ArrayList<>();
  private final Clock clock;
  private final ScheduledExecutorService threads;

  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
  ShareServerWatch(CaKeys keys, IssuingCas cas, Clock clock) {
    this.clock = clock;
    if (keys.present().orElse(null) instanceof SharedCaKey key) {
      watched.add(new Watched(key, key.id(), true, Instant.MAX));
    }
    for (IssuingCas.Ca ca : cas.inUse()) {
      if (!keys.presentId().orElse("").equals(ca.id())
          && keys.find(ca.id()).orElse(null) instanceof SharedCaKey key) {
        watched.add(new Watched(key, ca.id(), false, ca.lastExpiry()));
      }
    }
    CustomizableThreadFactory factory = new CustomizableThreadFactory("share-servers-");
    factory.setDaemon(true);
    threads = Executors.newScheduledThreadPool(watched.size(), factory);
    for (Watched one : watched) {
      threads.scheduleWithFixedDelay(() -> probe(one), 0, PAUSE_SECONDS, TimeUnit.SECONDS);
    }
  }

  /** The present CA comes first. The list is empty if no key is shared. */
  public List<Report> reports() {
    return watched.stream().filter(this::counts).map(Watched::report).toList();
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private boolean counts(Watched one) {
    return !clock.instant().isAfter(one.until());
  }

  private void probe(Watched one) {
    try {
      if (counts(one)) {
        one.key().probe();
      }
    } catch (RuntimeException e) {
      if (!threads.isShutdown()) {
        LOG.error("failed to probe the share servers, and will try again", e);
      }
    }
  }
}
