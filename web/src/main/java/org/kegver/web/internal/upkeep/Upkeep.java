package org.kegver.web.internal.upkeep;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.kegver.web.internal.params.JointParameters;
import org.kegver.web.internal.params.ParameterCopies;
import org.kegver.web.internal.params.ParameterRotation;
import org.kegver.web.internal.tls.ServerTls;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/**
 * Renews the TLS certificate and the parameters. It has threads of its own, because a search for
 * parameters takes minutes and must hold up neither other tasks nor the end of the service.
 */
@Component
public final class Upkeep implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);

  private final ServerTls tls;
  private final ParameterRotation rotation;
  private final Expiries expiries;
  private final JointParameters joint;
  private final ParameterCopies copies;
  private final ScheduledExecutorService threads;

  Upkeep(
      ServerTls tls,
      ParameterRotation rotation,
      Expiries expiries,
      JointParameters joint,
      ParameterCopies copies) {
    this.copies = copies;
    this.joint = joint;
    this.tls = tls;
    this.rotation = rotation;
    this.expiries = expiries;
    CustomizableThreadFactory factory = new CustomizableThreadFactory("upkeep-");
    factory.setDaemon(true);
    this.threads = Executors.newScheduledThreadPool(2, factory);
  }

  /** Does at once what has fallen due while the service was off, and then keeps up. */
  public void begin() {
    repeat(Duration.ofDays(1), "look for expiries", expiries::log);
    repeat(Duration.ofDays(1), "look whether a joint setup is due", joint::logIfCeremonyDue);
    repeat(Duration.ofMinutes(1), "renew the TLS certificate", tls::refresh);
    repeat(Duration.ofMinutes(1), "copy other instances' parameters", copies::writeMissing);
    repeat(
        Duration.ofMinutes(1),
        "rotate the parameters",
        () -> rotation.rotateIfDue(new SecureRandom()));
  }

  /** Interrupts nothing, since H2 closes its file when a thread is interrupted. */
  @Override
  public void close() {
    threads.shutdown();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
  private void repeat(Duration pause, String what, Runnable task) {
    Runnable guarded =
        () -> {
          try {
            task.run();
          } catch (RuntimeException e) {
            LOG.error("failed to {}, and will try again", what, e);
          }
        };
    threads.scheduleWithFixedDelay(guarded, 0, pause.toSeconds(), TimeUnit.SECONDS);
  }
}
