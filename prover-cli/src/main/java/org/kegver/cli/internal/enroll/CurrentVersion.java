package org.kegver.cli.internal.enroll;

import static org.kegver.cli.internal.enroll.CertificateFolder.CERTIFICATE;
import static org.kegver.cli.internal.enroll.CertificateFolder.CHAIN;
import static org.kegver.cli.internal.enroll.CertificateFolder.CURRENT;
import static org.kegver.cli.internal.enroll.CertificateFolder.FULL_CHAIN;
import static org.kegver.cli.internal.enroll.CertificateFolder.KEY_STORE;
import static org.kegver.sibling.base.FormatException.require;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.kegver.InputException;
import org.kegver.cli.internal.key.KeyInProgress;
import org.kegver.cli.internal.remote.CaOptions;
import org.kegver.cli.internal.remote.ClientKeys;
import org.kegver.cli.internal.remote.Credential;
import org.kegver.cli.internal.remote.Peer;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;
import org.kegver.sibling.pkix.PrivateKeys;

/** Reads the files in use in a folder of {@code enroll}. An error says how to get them back. */
public final class CurrentVersion {
  private static final String ENROLL_AGAIN =
      "restore the file, or run `kegver enroll --force` with a new code";

  private final Shell shell;
  private final Path folder;

  private CurrentVersion(Shell shell, Path folder) {
    this.shell = shell;
    this.folder = folder;
  }

  /** Reading needs no lock, and works in a copy whose links became files. */
  public static CurrentVersion in(Shell shell, Path folder) {
    if (!Files.isDirectory(folder.resolve(CURRENT))) {
      try {
        new FolderLinks(folder).requireEnrolled();
      } catch (IOException e) {
        throw CertificateFolder.failure(folder, e);
      }
    }
    return new CurrentVersion(shell, folder);
  }

  /** From fullchain.pem, which with the key is all that a renewal needs. */
  Certificate certificate() {
    return chain().get(0);
  }

  /** The key with its certificate. The password is asked for only if the key is encrypted. */
  public Credential.ClientCertificate credential(Supplier<char[]> password) {
    requireKey();
    return ClientKeys.credential(shell, file(FULL_CHAIN), file(KeyInProgress.KEY), password);
  }

  /** The stored service, with whatever the options change. */
  public Peer peer(CaOptions options) {
    return options.isComplete() ? options.peer(shell) : options.peer(shell, savedPeer());
  }

  Peer savedPeer() {
    return advised(
        "run `kegver renew` once with --ca, and --ca-file or --ca-fingerprint",
        () -> SavedPeer.read(shell, folder.resolve(CURRENT)));
  }

  /** Fails unless a server could use each file, as far as that shows without a password. */
  void requireWhole() {
    requireKey();
    Bytes certificate = certificate().encoded();
    String renew = "restore the file, or run `kegver renew --force`";
    check(
        CERTIFICATE,
        renew,
        content ->
            require(
                Certificate.readAll(content).get(0).encoded().equals(certificate),
                "it is not the certificate that " + FULL_CHAIN + " begins with"));
    check(CHAIN, renew, Certificate::readAll);
    if (CertificateFolder.hasKeyStore(folder)) {
      check(KEY_STORE, renew, content -> Der.lenient(Bytes.of(content)).sequence());
    }
  }

  private void requireKey() {
    List<Certificate> chain = chain();
    check(
        KeyInProgress.KEY,
        ENROLL_AGAIN,
        content -> {
          UserFile key = UserFile.read(content);
          if (!key.kinds().contains(FileKind.ENCRYPTED_PRIVATE_KEY)) {
            CertifiedKey.of(PrivateKeys.read(content), chain);
          }
        });
  }

  private List<Certificate> chain() {
    return advised(
        "restore the file, which is cert.pem followed by chain.pem, or run `kegver enroll --force`"
            + " with a new code",
        () -> ClientKeys.certificates(shell, file(FULL_CHAIN)));
  }

  private interface Check {
    void run(byte[] content) throws FormatException;
  }

  private void check(String name, String advice, Check check) {
    advised(
        advice,
        () ->
            shell.read(
                file(name),
                content -> {
                  check.run(content);
                  return content;
                }));
  }

  private static <T> T advised(String advice, Supplier<T> reading) {
    try {
      return reading.get();
    } catch (InputException e) {
      throw new InputException(e.getMessage() + "; " + advice);
    }
  }

  private Path file(String name) {
    return folder.resolve(CURRENT).resolve(name);
  }
}
