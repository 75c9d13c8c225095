package org.kegver.web.internal.issuer;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.bouncycastle.asn1.x509.CRLNumber;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.X509v2CRLBuilder;
import org.kegver.sibling.base.Bytes;
import org.kegver.web.internal.Columns;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.ledger.Checkpoints;
import org.kegver.web.internal.ledger.Ledger;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * The CRL of each built-in CA, present or earlier.
 *
 * <p>Anyone may ask for a CRL, so asking must not force a signature. A CRL is therefore reused for
 * an hour, or until it expires if its key cannot sign. A CRL that lacks a revocation is never
 * reused.
 */
@Component
public final class Crls {
  private static final Duration LIFE = Duration.ofDays(7);
  private static final Duration FRESH = Duration.ofHours(1);
  private static final Duration RETRY = Duration.ofSeconds(5);
  private static final int ROUNDS = 3;

  /** RFC 5280, 3.3: an entry may go once it has been on a CRL issued after its expiry. */
  private static final Duration LISTED_AFTER_EXPIRY = Duration.ofDays(30);

  private final CaKeys keys;
  private final Ledger ledger;
  private final JdbcClient db;
  private final Clock clock;
  private final NewestCrls newest;
  private final Checkpoints checkpoints;
  private final Map<String, Cache> caches = new ConcurrentHashMap<>();

  Crls(
      CaKeys keys,
      Ledger ledger,
      JdbcClient db,
      Clock clock,
      NewestCrls newest,
      Checkpoints checkpoints) {
    this.keys = keys;
    this.ledger = ledger;
    this.db = db;
    this.clock = clock;
    this.newest = newest;
    this.checkpoints = checkpoints;
  }

  /** The present CA's CRL, as {@link #of}. */
  public Bytes present() {
    return of(
        keys.presentId()
            .orElseThrow(() -> Refusal.notFound("list here: the issuer publishes its own")));
  }

  /** A CRL in DER with all of this CA's revocations so far, or a refusal. */
  public Bytes of(String caId) {
    ledger.requireIntact();
    // The port for CRLs opens before a restored database has its revocations back.
    if (checkpoints.isRestoring()) {
      throw Refusal.unavailable(
          "issuer-unavailable", "The service is starting. Ask again later.", RETRY);
    }
    CaKey key = keys.find(caId).orElseThrow(() -> Refusal.notFound("CA whose key the service has"));
    long version =
        // A restore, which ends the tickets, and a rebuild outdate every CRL. No changed table can
        // name a row beyond the head, and so keep its CRL current after a rebuild.
        db.sql(
                """
            select least((select seq from ledger_head), greatest((select coalesce(max(seq), 0) from revocations where ca_id = :ca),
              (select coalesce(max(seq), 0) from lost_revocations where ca_id = :ca),
              (select coalesce(max(seq), 0) from ticket_ends), (select coalesce(max(seq), 0) from rebuilds)))
            """)
            .param("ca", caId)
            .query(Long.class)
            .single();
    Cache cache = caches.computeIfAbsent(caId, id -> new Cache(key));
    return cache
        .reuse(version, FRESH)
        // Tables that differ from the ledger may lack a revocation, so nothing is signed from them.
        .or(() -> ledger.stop().isPresent() ? Optional.empty() : cache.renew(version))
        .or(() -> cache.reuse(version, LIFE.minus(BuiltInCa.BACKDATING)))
        .orElseThrow(
            () -> {
              ledger.requireNoStop();
              return Refusal.unavailable(
                  "issuer-unavailable",
                  CaKey.UnavailableException.MESSAGE + " Ask again later.",
                  Duration.ofSeconds(15));
            });
  }

  /**
   * Signs a CRL. The dates are backdated like a certificate's, since Java clients ignore a
   * revocation that is dated in their future.
   */
  private Bytes sign(CaKey key, Instant now, long number) throws IOException {
    X509v2CRLBuilder builder =
        new X509v2CRLBuilder(key.name(), backdated(now))
            .setNextUpdate(backdated(now.plus(LIFE)))
            .addExtension(Extension.authorityKeyIdentifier, false, key.identifier())
            .addExtension(Extension.cRLNumber, false, new CRLNumber(BigInteger.valueOf(number)));
    RowCallbackHandler add =
        row ->
            builder.addCRLEntry(
                new BigInteger(row.getString("serial"), 16),
                backdated(Collections.min(List.of(now, new Columns(row).time("revoked_at")))),
                RevocationReason.parse(row.getString("reason")).crlCode());
    db.sql(
            """
            select serial, revoked_at, reason from revocations join enrollments on enrollments.seq = enrollment
            where ca_id = :ca and not_after > :expiry
            union all select serial, revoked_at, reason from lost_revocations where ca_id = :ca and not_after > :expiry
            order by revoked_at, serial
            """)
        .param("ca", key.id())
        .param("expiry", now.minus(LISTED_AFTER_EXPIRY).toEpochMilli())
        .query(add);
    return Bytes.of(builder.build(key.signer()).getEncoded());
  }

  private static Bytes der(NewestCrls.Signed crl) {
    return Bytes.of(Base64.getDecoder().decode(crl.der()));
  }

  private static Date backdated(Instant time) {
    return Date.from(time.minus(BuiltInCa.BACKDATING));
  }

  /** Reuses or signs one CA's CRL. */
  private final class Cache {
    private final CaKey key;
    private final ReentrantLock signing = new ReentrantLock();

    private Instant lastFailure = Instant.MIN;

    Cache(CaKey key) {
      this.key = key;
    }

    Optional<Bytes> reuse(long version, Duration maxAge) {
      return newest
          .of(key.id())
          .filter(
              crl -> crl.version() >= version && isWithin(Instant.ofEpochMilli(crl.made()), maxAge))
          .map(Crls::der);
    }

    /** One caller at a time signs, and the others do not queue up behind a stalled one. */
    Optional<Bytes> renew(long version) {
      try {
        if (!signing.tryLock(2, TimeUnit.SECONDS)) {
          return Optional.empty();
        }
      } catch (InterruptedException stopping) {
        Thread.currentThread().interrupt();
        return Optional.empty();
      }
      try {
        return reuse(version, FRESH)
            .or(() -> isWithin(lastFailure, RETRY) ? Optional.empty() : make(version));
      } finally {
        signing.unlock();
      }
    }

    /** The number is the time, or one more than the last if a clock has been ahead of this one. */
    private Optional<Bytes> make(long version) {
      try {
        // Each round that is lost means that another instance has signed meanwhile.
        for (int round = 0; round < ROUNDS; round++) {
          Instant now = clock.instant();
          long previous = newest.highest(key.id());
          long number = Math.max(now.toEpochMilli(), previous + 1);
          String der = Base64.getEncoder().encodeToString(sign(key, now, number).toArray());
          if (!newest.offer(
              key.id(),
              previous,
              new NewestCrls.Signed(number, version, now.toEpochMilli(), der))) {
            break;
          }
          Optional<Bytes> current =
              newest.of(key.id()).filter(crl -> crl.version() >= version).map(Crls::der);
          if (current.isPresent()) {
            return current;
          }
        }
        lastFailure = clock.instant();
        return Optional.empty();
      } catch (CaKey.UnavailableException e) {
        lastFailure = clock.instant();
        return Optional.empty();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private boolean isWithin(Instant start, Duration length) {
      Instant now = clock.instant();
      return !now.isBefore(start) && now.isBefore(start.plus(length));
    }
  }
}
