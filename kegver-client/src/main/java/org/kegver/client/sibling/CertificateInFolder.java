package org.kegver.client.sibling;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.PrivateKeys;

/** An application's certificate in a folder, which the command may renew too. */
final class CertificateInFolder implements KeptCertificate, CertificateFolder.RenewalListener {
  private final Terms terms;
  private final CertificateFolder folder;
  private @Nullable CertifiedKey loaded;

  private CertificateInFolder(Terms terms, Path path) {
    this.terms = terms;
    this.folder = new CertificateFolder(terms.context(), path);
  }

  /** A valid certificate is taken without the lock, so that a running timer cannot stop a start. */
  static CertificateInFolder open(Terms terms, Path path) {
    CertificateInFolder kept = new CertificateInFolder(terms, path);
    if (!Files.isSymbolicLink(path.resolve(FolderVersions.CURRENT))) {
      kept.enroll(terms.requiredService());
      return kept;
    }
    Certificate held = kept.folder.certificate();
    if (!kept.hasEnded(held)) {
      if (!terms.choices().areMetBy(held.key(), FormatException.asInput(() -> Names.of(held)))) {
        throw new InputException(
            path
                + " has a valid certificate for other names or another key type; choose another"
                + " folder, or run `kegver enroll --force` on this one");
      }
    } else if (terms.code().isPresent() || terms.jwt().isPresent()) {
      kept.enroll(kept.address());
    } else {
      // This works with the JWT file that the folder remembers, and otherwise says what to do.
      kept.renew(false);
    }
    return kept;
  }

  @Override
  public CertifiedKey current() {
    // Both files come from one version, even if the link is switched in between.
    Path link = folder.path().resolve(FolderVersions.CURRENT);
    Path version;
    try {
      version = link.toRealPath();
    } catch (IOException e) {
      throw FileErrors.cannotRead(link, e);
    }
    List<Certificate> chain =
        BoundedReads.read(version.resolve(FolderVersions.FULL_CHAIN), ServerTrust::certificates);
    if (loaded == null || !loaded.certificate().encoded().equals(chain.get(0).encoded())) {
      loaded =
          BoundedReads.read(
              version.resolve(KeyInProgress.KEY),
              file ->
                  CertifiedKey.of(
                      PrivateKeys.read(file, terms.context()::existingPassword), chain));
    }
    return loaded;
  }

  @Override
  public void renew(boolean force) {
    Optional<Credential.Bearer> jwt = terms.jwt().map(Supplier::get);
    folder.renew(
        this::address,
        new CertificateFolder.RenewalOptions(
            terms.margin(), force, terms.keepKey(), null, null, jwt),
        this);
  }

  /** As with the command, a URL that comes without a pin keeps the folder's pin. */
  @Override
  public ServiceAddress address() {
    ServiceAddress given = terms.service();
    if (given != null && !(given.trusted() + given.fingerprint()).isEmpty()) {
      return folder.withLearnt(given);
    }
    ServiceAddress stored = folder.address();
    return given == null
        ? stored
        : new ServiceAddress(given.url(), stored.trusted(), stored.fingerprint(), stored.anchors());
  }

  @Override
  public void requested(String why) {}

  @Override
  public void renewed(Certificate certificate) {}

  private void enroll(ServiceAddress service) {
    folder.enroll(service, terms::firstCredential, terms.choices(), false, false);
  }

  private boolean hasEnded(Certificate held) {
    if (!terms.context().clock().instant().isBefore(held.notAfter())) {
      return true;
    }
    try {
      return CertificateStatus.ask(terms.context(), address(), held)
          instanceof CertificateStatus.Revoked;
    } catch (ServiceException.Failed e) {
      // The certificate still works, and the first check reports this failure.
      return false;
    }
  }
}
