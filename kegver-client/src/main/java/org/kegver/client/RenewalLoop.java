package org.kegver.client;

import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.kegver.client.sibling.KeptCertificate;
import org.kegver.client.sibling.RenewalPauses;
import org.kegver.client.sibling.ServiceException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;

/** The thread that keeps the key manager and the trust manager up to date. */
final class RenewalLoop {
  /** How often the thread looks at the clock, and for another process's renewal. */
  private static final Duration TICK = Duration.ofSeconds(1);

  record Callbacks(Consumer<X509Certificate> renewed, Consumer<RuntimeException> failed) {}

  final RenewingKeyManager keys;
  final PeerTrust trust;

  /** Counts the changes after which no earlier TLS session may be resumed. */
  final AtomicLong changes = new AtomicLong();

  private final KeptCertificate kept;
  private final KeptCertificate.Terms terms;
  private final Duration interval;
  private final Callbacks callbacks;
  private final Thread thread = new Thread(null, this::run, "kegver-renewal", 0, false);

  /** Guards the kept certificate and the three fields below. */
  private final ReentrantLock work = new ReentrantLock();

  private Instant nextCheck = Instant.MIN;
  private int failuresInARow;
  private boolean unreadable;

  private volatile boolean closed;
  private volatile CertifiedKey installed;
  private volatile @Nullable RuntimeException lastFailure;

  RenewalLoop(
      KeptCertificate kept, KeptCertificate.Terms terms, Duration interval, Callbacks callbacks) {
    this.kept = kept;
    this.terms = terms;
    this.interval = interval;
    this.callbacks = callbacks;
    this.installed = kept.current();
    this.keys = new RenewingKeyManager(installed.key(), x509(installed.chain()));
    this.trust = new PeerTrust(ownCa(), this::lookUpForPeer);
  }

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  Instant dueAt() {
    return terms.dueAt(installed.certificate());
  }

  Optional<RuntimeException> lastFailure() {
    return Optional.ofNullable(lastFailure);
  }

  void renewNow() {
    work.lock();
    try {
      if (closed) {
        throw new IllegalStateException("this certificate is closed");
      }
      Optional<RuntimeException> failure = check(true);
      if (failure.isPresent()) {
        throw failure.orElseThrow();
      }
    } finally {
      work.unlock();
    }
  }

  void close() {
    closed = true;
    // A callback may close the certificate, and cannot wait for its own thread.
    if (!Thread.currentThread().equals(thread)) {
      thread.interrupt();
      try {
        thread.join();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** The error as the library's users know it. */
  static RuntimeException typed(Throwable error) {
    if (error instanceof ServiceException.Refused refused) {
      return new EnrollmentException.Refused(refused.getMessage(), refused.code());
    }
    if (error instanceof ServiceException.Failed failed) {
      return new EnrollmentException.Unavailable(failed.getMessage());
    }
    return error instanceof RuntimeException other ? other : new IllegalStateException(error);
  }

  private void run() {
    while (!closed) {
      try {
        work.lockInterruptibly();
        try {
          tick();
        } finally {
          work.unlock();
        }
        Thread.sleep(TICK.toMillis());
      } catch (InterruptedException e) {
        // Only close() ends the loop, so that a stray interrupt does not end the renewals.
      }
    }
  }

  private void tick() {
    if (!now().isBefore(nextCheck)) {
      check(false).ifPresent(this::report);
    } else if (!unreadable) {
      attempt(this::install).map(this::record).ifPresent(this::report);
    }
  }

  private Optional<RuntimeException> check(boolean force) {
    Optional<RuntimeException> renewal = attempt(() -> kept.renew(force));
    // Another process may have renewed the folder, even though this one could not.
    Optional<RuntimeException> reading = attempt(this::install);
    Optional<RuntimeException> lookUp = attempt(this::lookUpCas);
    Optional<RuntimeException> failure = renewal.or(() -> reading).or(() -> lookUp);
    if (failure.isEmpty()) {
      lastFailure = null;
      failuresInARow = 0;
      schedule();
    }
    return failure.map(this::record);
  }

  private void install() {
    unreadable = true;
    CertifiedKey current = kept.current();
    unreadable = false;
    if (current.equals(installed)) {
      return;
    }
    List<X509Certificate> chain = x509(current.chain());
    keys.install(current.key(), chain);
    installed = current;
    replaceCas(Set.of(), List.of());
    changes.incrementAndGet();
    schedule();
    attempt(() -> callbacks.renewed().accept(chain.get(0))).ifPresent(this::report);
  }

  private void schedule() {
    Duration pause = RenewalPauses.afterSuccess(now(), dueAt(), end(), jitter());
    nextCheck = now().plus(Collections.min(List.of(pause, interval)));
  }

  private RuntimeException record(RuntimeException failure) {
    lastFailure = failure;
    Duration pause = RenewalPauses.afterFailure(now(), ++failuresInARow, end(), jitter());
    nextCheck = now().plus(Collections.min(List.of(pause, interval)));
    return failure;
  }

  private void report(RuntimeException failure) {
    if (!closed) {
      // Nobody is left to tell if this callback fails too.
      attempt(() -> callbacks.failed().accept(failure));
    }
  }

  private void lookUpForPeer() {
    // The handshake fails with Java's own error, and the next check reports a lasting fault.
    attempt(this::lookUpCas);
  }

  private void lookUpCas() {
    Set<X509Certificate> before = trust.cas();
    KeptCertificate.issuingCas(terms.context(), kept.address())
        .ifPresent(listed -> replaceCas(before, x509(listed)));
  }

  /** A CA that was added while the list was on its way is newer than the list, and stays. */
  private synchronized void replaceCas(Set<X509Certificate> before, List<X509Certificate> listed) {
    Set<X509Certificate> old = trust.cas();
    Set<X509Certificate> cas = new HashSet<>(old);
    cas.removeAll(before);
    cas.addAll(listed);
    cas.addAll(ownCa());
    trust.trust(cas);
    if (!cas.containsAll(old)) {
      changes.incrementAndGet();
    }
  }

  private Set<X509Certificate> ownCa() {
    return Set.copyOf(keys.newest().chain().stream().skip(1).limit(1).toList());
  }

  private Instant end() {
    return installed.certificate().notAfter();
  }

  private Instant now() {
    return terms.context().clock().instant();
  }

  private static double jitter() {
    return ThreadLocalRandom.current().nextDouble();
  }

  private static Optional<RuntimeException> attempt(Runnable task) {
    try {
      task.run();
      return Optional.empty();
    } catch (Throwable e) {
      return Optional.of(typed(e));
    }
  }

  private static List<X509Certificate> x509(List<Certificate> certificates) {
    return FormatException.asInput(() -> CertifiedKey.x509(certificates));
  }
}
