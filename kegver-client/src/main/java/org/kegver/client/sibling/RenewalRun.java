package org.kegver.client.sibling;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.sibling.io.OwnerOnly;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;

/** Decides whether a locked folder needs a new certificate, and gets it as the pending version. */
record RenewalRun(
    ClientContext context,
    FolderVersions versions,
    ServiceAddress service,
    CertificateFolder.RenewalOptions options) {
  /** The code of the refusal that follows from a certificate's status. */
  static final String REVOKED = "certificate-revoked";

  /** The key in use, and what its holder authenticates with. */
  private record Holder(CertifiedKey key, Credential credential) {}

  /** Empty if nothing is due. */
  Optional<Certificate> prepare(CertificateFolder.RenewalListener listener) throws IOException {
    CurrentVersion current = new CurrentVersion(versions.path());
    Certificate certificate = current.certificate();
    boolean due = options.force() || versions.isUnfinished() || isDue(certificate);
    // Load the key first, so that a local fault is reported before anything is sent.
    Holder own = due ? holder(current) : null;
    if (!due && options.jwt().isPresent()) {
      JwtFile.rememberInCurrent(versions, options.jwt().orElseThrow());
    }
    CertificateStatus status = ask(certificate, due, !current.hasAddress(service));
    if (status instanceof CertificateStatus.Revoked revoked) {
      throw new ServiceException.Refused(revoked.advice(versions.path()), 0, REVOKED, -1);
    }
    if (status instanceof CertificateStatus.Good) {
      new FailureFile(versions.path()).clearUnless(cause -> !cause.isLasting());
    }
    if (status instanceof CertificateStatus.Lost) {
      if (!due) {
        // A damaged folder may hold a certificate that the service never issued.
        current.requireWhole();
      }
      String message =
          ("%s does not know the certificate in %s, perhaps as it was restored from a backup, and so"
                  + " cannot renew or revoke it; run `kegver enroll --force` on this folder, with a new code or the workload's JWT")
              .formatted(service.url(), versions.path());
      context.note(message);
      new FailureFile(versions.path()).keep(context, RenewalFailure.Cause.LOST, message);
    }
    ServiceAddress informed = learnAnchors(status);
    Optional<String> wish =
        status instanceof CertificateStatus.Good good ? good.renew() : Optional.empty();
    if (!due && wish.isEmpty()) {
      current.requireWhole();
      return Optional.empty();
    }
    wish.ifPresent(listener::requested);
    boolean newKey = status instanceof CertificateStatus.Good good && good.newKey();
    return Optional.of(certify(informed, own == null ? holder(current) : own, newKey));
  }

  private Holder holder(CurrentVersion current) throws IOException {
    Optional<Credential.Bearer> jwt = options.jwt().isPresent() ? options.jwt() : rememberedJwt();
    if (jwt.isPresent()) {
      return new Holder(current.key(context), jwt.orElseThrow());
    }
    Credential.ClientCertificate own = current.credential(context);
    return new Holder(own.key(), own);
  }

  /** Another user could name any token of ours there, and a server of their own in ca.json. */
  private Optional<Credential.Bearer> rememberedJwt() throws IOException {
    if (Files.exists(versions.current().resolve("jwt-file.txt"))
        && OwnerOnly.hasPosixModes(versions.path())
        && TrustedPaths.ofThisUser().belongsToAnother(versions.path())) {
      throw new InputException(
          versions.path()
              + " belongs to another user, so the JWT that it names is not read; run this as that user");
    }
    return JwtFile.readAgain(versions.current());
  }

  /**
   * When a certificate is due. Without a margin, that is a third of its lifetime before its end.
   */
  static Instant dueAt(Certificate certificate, @Nullable Duration margin) {
    Duration lifetime = Duration.between(certificate.notBefore(), certificate.notAfter());
    Duration early = Objects.requireNonNullElse(margin, lifetime.dividedBy(3));
    return certificate
        .notAfter()
        .minus(early.compareTo(lifetime) < 0 ? early : lifetime)
        .truncatedTo(ChronoUnit.SECONDS);
  }

  private boolean isDue(Certificate certificate) {
    return !context.clock().instant().isBefore(dueAt(certificate, options.margin()));
  }

  /** Gets the status. A new address or pin is stored unless the server fails the check. */
  private CertificateStatus ask(Certificate certificate, boolean due, boolean moved)
      throws IOException {
    CertificateStatus status;
    try {
      status = CertificateStatus.ask(context, service, certificate);
    } catch (ServiceException.Failed e) {
      if (due) {
        // A failed status call must not block a due renewal. A wider fault will recur there.
        return new CertificateStatus.Unknown();
      }
      throw e.advise(
          moved
              ? "the folder keeps the address and the pin that it had"
              : "if the service has moved or has a new TLS certificate, run this once with --ca,"
                  + " --ca-file or --ca-fingerprint");
    }
    boolean away = status instanceof CertificateStatus.Away;
    // A due renewal stores the new address and pin itself, once it has reached the service.
    if (moved && !(away && due)) {
      versions.replaceCurrent(FolderVersions.ADDRESS, service.encode().getBytes(UTF_8));
      if (away) {
        context.note("the new address or pin is stored untried, as " + service.url() + " is away");
      }
    }
    return status;
  }

  /** The anchors came over a connection that the folder trusts, and replace the earlier ones. */
  private ServiceAddress learnAnchors(CertificateStatus status) throws IOException {
    ServiceAddress informed =
        status instanceof CertificateStatus.Good good
            ? good.anchors().map(service::withAnchors).orElse(service)
            : service;
    if (!informed.equals(service)) {
      versions.replaceCurrent(FolderVersions.ADDRESS, informed.encode().getBytes(UTF_8));
    }
    return informed;
  }

  private Certificate certify(ServiceAddress informed, Holder own, boolean wantsNewKey)
      throws IOException {
    boolean keyStore = FolderVersions.hasKeyStore(versions.path());
    if (keyStore) {
      PendingVersion.requireKeyStorePassword(context);
    }
    HttpsCaller client = new HttpsCaller(context, informed, own.credential());
    boolean newKey = wantsNewKey;
    List<String> names = List.of();
    if (own.credential() instanceof Credential.Bearer) {
      RequesterGrant grant = RequesterGrant.of(client);
      // A key stays with the pod that made it, and a token may grant more than was asked for.
      newKey |= !grant.id().equals(PendingVersion.requesterOf(versions.current()));
      names = versions.isUnfinished() ? names : grant.namesKeptFrom(own.key().certificate());
    }
    if (options.keepKey() && newKey) {
      context.note("the service wants a new key, so --keep-key is passed over this time");
    }
    PendingVersion pending = new PendingVersion(context, versions, client, true);
    if (options.keepKey() && !newKey) {
      return pending.prepareAndCertify(() -> pending.withSameKey(own.key()), keyStore);
    }
    KeyChoices choices = new KeyChoices(options.keyType(), null, names, null);
    KeyType usual = KeyChoices.typeOf(own.key().certificate().key()).orElse(KeyType.RSA_2048);
    return pending.prepareAndCertify(() -> pending.withNewKey(choices, usual), keyStore);
  }
}
