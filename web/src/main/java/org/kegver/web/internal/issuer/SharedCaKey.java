package org.kegver.web.internal.issuer;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.operator.ContentSigner;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.protocols.sibling.SharedKeyClient;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.protocols.sibling.status.ClusterStatus;
import org.kegver.sibling.base.Bytes;
import org.kegver.web.internal.data.DataFolder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.slf4j.spi.LoggingEventBuilder;

/** A CA key that servers hold in shares. This service is one of their clients. */
final class SharedCaKey implements CaKey {
  private static final Logger LOG = LoggerFactory.getLogger(SharedCaKey.class);
  private static final SharedKeyClient.Padding PADDING =
      new SharedKeyClient.Padding("sha256", false);

  /** How long the key counts as unavailable after a failure, as a connected server may hang. */
  private static final Duration DOUBT_AFTER_FAILURE = Duration.ofSeconds(15);

  /** A server that takes longer over a probe counts as missing. */
  private static final Duration LONGEST_PROBE = Duration.ofSeconds(10);

  private final Duration probeLimit;
  private final SharedKeyClient key;
  private final List<X509Certificate> chain;

  private volatile long doubtedUntil = System.nanoTime();
  private @Nullable ClusterStatus logged;

  /**
   * Asks no server, so the service starts while they are down.
   *
   * @param client the folder of the key's client
   * @param certificates the file with the key's chain
   */
  SharedCaKey(DataFolder data, String client, String certificates, Duration timeout) {
    this.probeLimit = Collections.min(List.of(timeout, LONGEST_PROBE));
    this.key =
        new SharedKeyClient(
            data.file(client),
            timeout,
            clause -> LOG.atError().addKeyValue("reason", clause).log("a share's server is wrong"));
    try {
      this.chain = data.read(certificates, key::chainOf);
    } catch (InputException e) {
      key.close();
      throw e;
    }
  }

  @Override
  public List<X509Certificate> chain() {
    return chain;
  }

  @Override
  public Duration longestWait() {
    return key.longestWait();
  }

  @Override
  public ContentSigner signer() {
    ByteArrayOutputStream contents = new ByteArrayOutputStream();
    return new ContentSigner() {
      @Override
      public AlgorithmIdentifier getAlgorithmIdentifier() {
        return PADDING.identifier();
      }

      @Override
      public OutputStream getOutputStream() {
        return contents;
      }

      @Override
      public byte[] getSignature() {
        return sign(Bytes.of(contents.toByteArray()));
      }
    };
  }

  @Override
  public boolean isAvailable() {
    return System.nanoTime() - doubtedUntil >= 0 && status().hasEnough();
  }

  @Override
  public void close() {
    key.close();
  }

  ClusterStatus status() {
    return key.status();
  }

  /** Follows new files, asks the servers, and logs what has changed. */
  synchronized void probe() {
    ClusterStatus status = key.probe(probeLimit);
    if (status.equals(logged)) {
      return;
    }
    logged = status;
    List<String> clauses = new ArrayList<>();
    status.missing().forEach(server -> clauses.add(server.toString()));
    if (status.seesOtherEpoch()) {
      clauses.add(ClusterStatus.OTHER_EPOCH_REMEDY);
    }
    status.unusedFiles().ifPresent(clauses::add);
    LoggingEventBuilder line =
        clauses.isEmpty()
            ? LOG.atInfo()
            : LOG.atLevel(status.hasEnough() ? Level.WARN : Level.ERROR)
                .addKeyValue("reason", String.join("; ", clauses));
    line.addKeyValue("ca", id()).addKeyValue("epoch", status.epoch()).log(status.summary());
  }

  private byte[] sign(Bytes contents) {
    try {
      Bytes signature = key.sign(PADDING, contents);
      doubtedUntil = System.nanoTime();
      return signature.toArray();
    } catch (PeerException | CheatingException e) {
      doubtedUntil = System.nanoTime() + DOUBT_AFTER_FAILURE.toNanos();
      // The servers' names and addresses are for the operator alone.
      LOG.atError().addKeyValue("reason", e.getMessage()).log("the shared key cannot sign");
      throw new UnavailableException();
    }
  }
}
