package org.kegver.client.sibling;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.client.sibling.RenewalFailure.Cause;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;

/**
 * The folder of one certificate, as docs/reference/client.md describes it. Enrolling and renewing
 * lock it against other runs, may be killed at any point, and go on from there when they are run
 * again.
 */
public record CertificateFolder(ClientContext context, Path path) {
  /**
   * When and how to renew.
   *
   * @param margin how long before its end a certificate is due; null for a third of its lifetime
   * @param keyType null for the type of the key in use
   * @param reload makes a server read the new files, and returns why that failed, if it did. Until
   *     it succeeds, each later renewal calls it again, due or not.
   * @param jwt in place of the one in the file that the folder remembers
   */
  public record RenewalOptions(
      @Nullable Duration margin,
      boolean force,
      boolean keepKey,
      @Nullable KeyType keyType,
      @Nullable Supplier<Optional<String>> reload,
      Optional<Credential.Bearer> jwt) {}

  /** Receives the events of a renewal as they happen. */
  public interface RenewalListener {
    /** The service asks for a renewal, for a reason in its own words. */
    void requested(String why);

    /** The new certificate is in use, and the reload is still to come. */
    void renewed(Certificate certificate);
  }

  private interface LockedWork<T> {
    T run(FolderVersions versions) throws IOException;
  }

  public Certificate certificate() {
    return enrolled().certificate();
  }

  /** The service address that is stored in the folder. */
  public ServiceAddress address() {
    return enrolled().address();
  }

  /** The given address, with the TLS anchors that the folder has learnt under the same pin. */
  public ServiceAddress withLearnt(ServiceAddress given) {
    return new CurrentVersion(path).withLearnt(given);
  }

  public Credential credential() {
    return enrolled().credential(context);
  }

  /** Whether the key can be read, and has no password. */
  public boolean hasPlainKey() {
    return new CurrentVersion(path).hasPlainKey();
  }

  public boolean hasKeyStore() {
    return FolderVersions.hasKeyStore(path);
  }

  /**
   * Gets a certificate for a new key. The credential is asked for only if it is needed.
   *
   * @return false if the folder has a valid certificate already, and nothing was changed
   */
  public boolean enroll(
      ServiceAddress given,
      Supplier<Credential> credential,
      KeyChoices choices,
      boolean keyStore,
      boolean force) {
    return locked(
        versions -> {
          ServiceAddress service = withLearnt(given);
          // An unfinished enrollment is always resumed here, but an unfinished renewal is not.
          boolean resumed = versions.isUnfinished() && !versions.isRenewing();
          if (!resumed
              && !force
              && Files.isSymbolicLink(versions.current())
              && !hasEnded(service)) {
            enrolled().requireWhole();
            versions.restoreLinks();
            requireMadeWith(service, choices, keyStore);
            return false;
          }
          HttpsCaller client = new HttpsCaller(context, service, credential.get());
          boolean withKeyStore = keyStore || hasKeyStore();
          if (withKeyStore) {
            PendingVersion.requireKeyStorePassword(context);
          }
          // Drop an unfinished renewal: it is for the old certificate, and its key was stored with
          // the old key.
          if (versions.isRenewing()) {
            versions.abandon();
          }
          PendingVersion pending = new PendingVersion(context, versions, client, false);
          pending.prepareAndCertify(
              () -> pending.withNewKey(choices, KeyType.RSA_2048), withKeyStore);
          publish(versions, false);
          return true;
        });
  }

  /**
   * Fails if this credential is for names that the folder's certificate lacks. A credential that
   * has ended or cannot be read passes, so that a finished enrollment can always be run again.
   */
  public void requireNamesOf(ServiceAddress service, Supplier<Credential> credential) {
    Optional<RequesterGrant> grant;
    try {
      grant =
          RequesterGrant.ifKnown(new HttpsCaller(context, withLearnt(service), credential.get()));
      String enrolledBy = PendingVersion.requesterOf(path.resolve(FolderVersions.CURRENT));
      if (grant.isEmpty() || grant.orElseThrow().id().equals(enrolledBy)) {
        return;
      }
    } catch (InputException | ServiceException ended) {
      return;
    } catch (IOException e) {
      throw unusable(e);
    }
    List<String> granted = grant.orElseThrow().names();
    String subject = granted.isEmpty() ? grant.orElseThrow().subject() : "";
    Certificate certificate = certificate();
    if (!new KeyChoices(null, subject.isEmpty() ? null : subject, granted, null)
        .areMetBy(certificate.key(), namesOf(certificate))) {
      throw new InputException(
          path
              + " has a valid certificate, which lacks names that this credential is for;"
              + " give --force to replace it, or choose another folder");
    }
  }

  /**
   * Renews the certificate if it is due, or if the service asks for that. A failure is also kept
   * for {@link FolderState}.
   *
   * @param service gives {@link #address}, or a new address or pin that the folder then remembers
   * @return whether it renewed
   * @throws ServiceException.Refused also if the certificate is revoked
   */
  public boolean renew(
      Supplier<ServiceAddress> service, RenewalOptions options, RenewalListener listener) {
    return renewWith(service, () -> options, listener);
  }

  /** As {@link #renew}, for options that take reading a file, whose failure is kept too. */
  public boolean renewWith(
      Supplier<ServiceAddress> service,
      Supplier<RenewalOptions> options,
      RenewalListener listener) {
    requireEnrolled();
    return locked(
        versions -> {
          try {
            return renewLocked(versions, service, options.get(), listener);
          } catch (ServiceException.Refused e) {
            keep(e.code.equals(RenewalRun.REVOKED) ? Cause.REVOKED : Cause.REFUSED, e.getMessage());
            throw e;
          } catch (ServiceException.Failed e) {
            keep(Cause.SERVICE, e.getMessage());
            throw e;
          } catch (InputException e) {
            keep(Cause.LOCAL, e.getMessage());
            throw e;
          } catch (IOException e) {
            keep(Cause.LOCAL, unusable(e).getMessage());
            throw e;
          }
        });
  }

  /**
   * Keeps the revocation for {@link FolderState}, if it has reached the certificate in use. The
   * revocation is done, so a folder that cannot be written causes only a note.
   */
  public void recordRevocation(ServiceClient.RevocationResult result) {
    try (FolderVersions versions = FolderVersions.open(path)) {
      Optional<BigInteger> own = Optional.of(certificate().serial());
      for (ServiceClient.RevocationResult.Entry entry : result.certificates()) {
        if (entry.revokedAt().isPresent() && Certificate.parseSerial(entry.serial()).equals(own)) {
          CertificateStatus.Revoked revoked =
              new CertificateStatus.Revoked(
                  entry.revokedAt().orElseThrow(), entry.reason(), entry.owed());
          new FailureFile(versions.path())
              .write(context.clock().instant(), Cause.REVOKED, revoked.advice(path));
        }
      }
    } catch (IOException | InputException e) {
      context.note(
          "`kegver status` may not show the revocation until the next `kegver renew`, as %s cannot be written"
              .formatted(path));
    }
  }

  private boolean renewLocked(
      FolderVersions versions,
      Supplier<ServiceAddress> service,
      RenewalOptions options,
      RenewalListener listener)
      throws IOException {
    versions.restoreLinks();
    // Run a pending reload first, as the renewal may fail. A failed reload does not block it.
    reloadIfOwed(versions, options);
    Optional<Certificate> renewed =
        new RenewalRun(context, versions, withLearnt(service.get()), options).prepare(listener);
    if (renewed.isEmpty()) {
      boolean owed = Files.exists(versions.current().resolve(FolderVersions.RELOAD_OWED));
      new FailureFile(path)
          .clearUnless(cause -> cause.isLasting() || (owed && cause == Cause.RELOAD));
      return false;
    }
    publish(versions, options.reload() != null);
    listener.renewed(renewed.orElseThrow());
    reloadIfOwed(versions, options);
    return true;
  }

  /** A remembered reload is owed whoever made the certificate, and the next `renew` runs it. */
  private void publish(FolderVersions versions, boolean reloads) throws IOException {
    if (reloads || new RememberedReload(path).exists()) {
      DurableFiles.replace(
          versions.pending().resolve(FolderVersions.RELOAD_OWED),
          new byte[0],
          DurableFiles.Access.DEFAULT);
    }
    versions.publish();
    new FailureFile(path).clearUnless(cause -> false);
  }

  private void reloadIfOwed(FolderVersions versions, RenewalOptions options) throws IOException {
    Path owed = versions.current().resolve(FolderVersions.RELOAD_OWED);
    Supplier<Optional<String>> reload = options.reload();
    if (reload == null || !Files.exists(owed)) {
      return;
    }
    Optional<String> failure = reload.get();
    if (failure.isPresent()) {
      keep(Cause.RELOAD, failure.orElseThrow());
    } else {
      Files.deleteIfExists(owed);
    }
  }

  private void keep(Cause cause, String message) {
    new FailureFile(path).keep(context, cause, message);
  }

  /** Whether the certificate has expired, or the service says that it is revoked. */
  private boolean hasEnded(ServiceAddress service) {
    Certificate certificate = certificate();
    if (!context.clock().instant().isBefore(certificate.notAfter())) {
      return true;
    }
    CertificateStatus status = CertificateStatus.ask(context, service, certificate);
    if (status instanceof CertificateStatus.Revoked revoked) {
      context.note("the certificate in %s %s, so it is replaced".formatted(path, revoked.clause()));
    } else if (status instanceof CertificateStatus.Away) {
      context.note(service.url() + " is away, and cannot say if the certificate is revoked");
    }
    return status instanceof CertificateStatus.Revoked;
  }

  private void requireMadeWith(ServiceAddress service, KeyChoices choices, boolean keyStore) {
    Certificate certificate = certificate();
    Names names = namesOf(certificate);
    if (!address().isSameServiceAs(service)
        || (keyStore && !hasKeyStore())
        || !choices.areMetBy(certificate.key(), names)) {
      throw new InputException(
          path
              + " has a valid certificate that was made with other options or another service;"
              + " give --force to replace it, or choose another folder");
    }
  }

  private Names namesOf(Certificate certificate) {
    return FormatException.asInput(path + ": ", () -> Names.of(certificate));
  }

  private CurrentVersion enrolled() {
    if (!Files.isDirectory(path.resolve(FolderVersions.CURRENT))) {
      requireEnrolled();
    }
    return new CurrentVersion(path);
  }

  private void requireEnrolled() {
    try {
      new FolderLinks(path).requireEnrolled();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private <T> T locked(LockedWork<T> work) {
    try (FolderVersions versions = FolderVersions.open(path)) {
      return work.run(versions);
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** Names the file that failed if the exception gives it, and the folder otherwise. */
  private InputException unusable(IOException e) {
    String file = e instanceof FileSystemException known ? known.getFile() : null;
    return new InputException(
        (file == null ? path : file) + ": cannot be used: " + FileErrors.cause(e));
  }
}
