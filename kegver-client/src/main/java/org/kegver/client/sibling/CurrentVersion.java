package org.kegver.client.sibling;

import static org.kegver.client.sibling.FolderVersions.CERTIFICATE;
import static org.kegver.client.sibling.FolderVersions.CHAIN;
import static org.kegver.client.sibling.FolderVersions.CURRENT;
import static org.kegver.client.sibling.FolderVersions.FULL_CHAIN;
import static org.kegver.client.sibling.FolderVersions.KEY_STORE;
import static org.kegver.sibling.base.FormatException.require;

import java.nio.file.Path;
import java.security.PrivateKey;
import java.util.List;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;
import org.kegver.sibling.pkix.PrivateKeys;

/**
 * Reads the files in use in a folder. That needs no lock, and works in a copy whose links became
 * files. An error says how to get a file back.
 */
record CurrentVersion(Path folder) {
  private static final String ENROLL_AGAIN =
      "restore the file, or run `kegver enroll --force` with a new code";

  /** This reads fullchain.pem, so that damage to cert.pem does not stop a renewal. */
  Certificate certificate() {
    return chain().get(0);
  }

  /** The key with its certificate. The password is asked for only if the key is encrypted. */
  Credential.ClientCertificate credential(ClientContext context) {
    requireKey();
    return Credential.read(context, file(FULL_CHAIN), file(KeyInProgress.KEY));
  }

  /** As {@link #credential}, for a renewal that does not need the certificate to be valid. */
  CertifiedKey key(ClientContext context) {
    requireKey();
    PrivateKey key =
        context.read(
            file(KeyInProgress.KEY), file -> PrivateKeys.read(file, context::existingPassword));
    return FormatException.asInput(folder + ": ", () -> CertifiedKey.of(key, chain()));
  }

  boolean hasPlainKey() {
    try {
      return !BoundedReads.read(file(KeyInProgress.KEY), UserFile::read)
          .kinds()
          .contains(FileKind.ENCRYPTED_PRIVATE_KEY);
    } catch (InputException missingOrDamaged) {
      return false;
    }
  }

  ServiceAddress address() {
    return read(
        FolderVersions.ADDRESS,
        "run `kegver renew` once with --ca, and --ca-file or --ca-fingerprint",
        ServiceAddress::decode);
  }

  /** Whether this address is the stored one. A file that is missing or damaged holds none. */
  boolean hasAddress(ServiceAddress service) {
    try {
      return address().equals(service);
    } catch (InputException missingOrDamaged) {
      return false;
    }
  }

  /** The given address, with the anchors that the folder has learnt under the same pin. */
  ServiceAddress withLearnt(ServiceAddress given) {
    try {
      return given.inheriting(address());
    } catch (InputException missingOrDamaged) {
      return given;
    }
  }

  /** Fails unless every file is usable, as far as can be checked without a password. */
  void requireWhole() {
    requireKey();
    Bytes certificate = certificate().encoded();
    String renew = "restore the file, or run `kegver renew --force`";
    read(
        CERTIFICATE,
        renew,
        content -> {
          Bytes first = Certificate.readAll(content).get(0).encoded();
          require(
              first.equals(certificate),
              "it is not the certificate that " + FULL_CHAIN + " begins with");
          return first;
        });
    read(CHAIN, renew, Certificate::readAll);
    if (FolderVersions.hasKeyStore(folder)) {
      read(KEY_STORE, renew, content -> Der.lenient(Bytes.of(content)).sequence());
    }
  }

  private void requireKey() {
    List<Certificate> chain = chain();
    read(
        KeyInProgress.KEY,
        ENROLL_AGAIN,
        content -> {
          UserFile key = UserFile.read(content);
          if (!key.kinds().contains(FileKind.ENCRYPTED_PRIVATE_KEY)) {
            CertifiedKey.of(PrivateKeys.read(content), chain);
          }
          return key;
        });
  }

  private List<Certificate> chain() {
    return read(
        FULL_CHAIN,
        "restore the file, which is cert.pem followed by chain.pem, or run `kegver enroll --force`"
            + " with a new code",
        ServerTrust::certificates);
  }

  private <T> T read(String name, String advice, BoundedReads.Reader<T> reader) {
    try {
      return BoundedReads.read(file(name), reader);
    } catch (InputException e) {
      throw new InputException(e.getMessage() + "; " + advice);
    }
  }

  private Path file(String name) {
    return folder.resolve(CURRENT).resolve(name);
  }
}
