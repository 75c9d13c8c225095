package org.kegver.cli.internal.enroll;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.cli.internal.key.KeyInProgress;
import org.kegver.cli.internal.key.KeyOptions;
import org.kegver.cli.internal.key.KeyPassword;
import org.kegver.cli.internal.key.Requester;
import org.kegver.cli.internal.remote.Answer;
import org.kegver.cli.internal.remote.Client;
import org.kegver.cli.internal.remote.ClientKeys;
import org.kegver.cli.internal.remote.RefusedException;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;
import org.kegver.sibling.pkix.Request;

/** The steps that enroll and renew share. Each may be killed, and then run again. */
record Enrollment(
    Shell shell, CertificateFolder folder, Client client, KeyPassword password, boolean renewal) {
  private static final String REQUESTER = "requester.txt";

  /** An empty file in a version that {@code renew} began. */
  private static final String RENEWAL = "renewal";

  /** Refusals of the request itself, which no later run or other credential would change. */
  private static final Set<Integer> FINAL = Set.of(403, 422, 502);

  /** Makes a key and its request, unless an earlier run has. */
  void withNewKey(KeyOptions options, KeyType usual) throws IOException {
    Requester requester = begin();
    new KeyInProgress(shell, folder.pending())
        .complete(client, options.completedBy(requester, usual), password);
    Request request = request();
    if (!options.areMetBy(request.key(), request.subject(), request.names())) {
      throw unfinished("for other names or another key type; leave those options out to finish it");
    }
  }

  /** Makes a plain request for the key in use, unless an earlier run began something else. */
  void withSameKey(CertifiedKey key) throws IOException {
    if (folder.isUnfinished()) {
      withNewKey(KeyOptions.ofType(null), KeyType.RSA_2048);
      return;
    }
    begin();
    try {
      write(KeyInProgress.REQUEST, FileKind.REQUEST.pem(key.plainRequest()));
    } catch (FormatException e) {
      throw new InputException("the key cannot be kept: " + e.getMessage());
    }
  }

  /** Sends the stored request as it is, and writes what comes back beside it. */
  Certificate certify(boolean keyStore) throws IOException {
    Request request = request();
    // A plain request is for the key in use.
    if (request.attestations().isEmpty() && !Files.exists(pending(KeyInProgress.KEY))) {
      byte[] kept = Files.readAllBytes(folder.current().resolve(KeyInProgress.KEY));
      DurableFiles.create(pending(KeyInProgress.KEY), kept, DurableFiles.Access.OWNER);
    }
    PrivateKey privateKey =
        ClientKeys.privateKey(shell, pending(KeyInProgress.KEY), password::forExistingFile);
    Answer answer = send(request);
    CertifiedKey key;
    try {
      key = Issued.check(answer, request, privateKey, shell.clock().instant());
    } catch (FormatException e) {
      throw client
          .peer()
          .failure("sent a certificate that was not installed: " + e.getMessage())
          .advise("to begin again with a new key, remove the link " + folder.pending());
    }
    List<Certificate> chain = key.chain();
    write(CertificateFolder.CERTIFICATE, pem(chain.subList(0, 1)));
    write(CertificateFolder.CHAIN, pem(chain.subList(1, chain.size())));
    write(CertificateFolder.FULL_CHAIN, pem(chain));
    write(SavedPeer.FILE, SavedPeer.encode(client.peer()));
    if (keyStore) {
      KeyStoreFile.write(pending(CertificateFolder.KEY_STORE), key, password.forExistingFile());
    }
    if (!key.certificate().hasOnlyNamesOf(request)) {
      shell.error("note: the CA changed the subject, or added names");
    }
    return key.certificate();
  }

  /** Whether the unfinished version, if there is one, was begun by {@code renew}. */
  static boolean isRenewal(CertificateFolder folder) {
    return Files.exists(folder.pending().resolve(RENEWAL));
  }

  /** The service would flag a ticket or a key that comes back under another requester. */
  private Requester begin() throws IOException {
    Requester requester = Requester.of(client);
    String line = Text.printable(requester.id()) + "\n";
    boolean resumed = folder.isUnfinished();
    if (resumed && !Files.exists(pending(REQUESTER))) {
      throw unfinished("that has lost its " + REQUESTER + "; restore that file");
    }
    if (resumed && !Files.readString(pending(REQUESTER)).equals(line)) {
      throw unfinished("of another requester; give the code or certificate that began it");
    }
    folder.begin();
    write(REQUESTER, line);
    if (!resumed && renewal) {
      write(RENEWAL, "");
    } else if (!resumed) {
      Files.deleteIfExists(pending(RENEWAL));
    }
    return requester;
  }

  private Answer send(Request request) throws IOException {
    byte[] body = FileKind.REQUEST.pem(request.encoded()).getBytes(UTF_8);
    try {
      return client.postRepeatable("/api/v1/enrollments", "application/x-pem-file", body);
    } catch (PeerException e) {
      throw e.advise("the key and its request are saved, so run the same command again");
    } catch (RefusedException e) {
      if (FINAL.contains(e.status()) && !e.code().isEmpty()) {
        folder.abandon();
      }
      throw e;
    }
  }

  private Request request() {
    return shell.read(pending(KeyInProgress.REQUEST), Request::read);
  }

  private InputException unfinished(String clause) {
    return new InputException(
        "%s holds an unfinished enrollment %s, or remove the link %s to begin again"
            .formatted(folder.path(), clause, folder.pending()));
  }

  private void write(String name, String text) throws IOException {
    DurableFiles.replace(pending(name), text.getBytes(UTF_8), DurableFiles.Access.DEFAULT);
  }

  private Path pending(String name) {
    return folder.pending().resolve(name);
  }

  private static String pem(List<Certificate> certificates) {
    return certificates.stream()
        .map(certificate -> FileKind.CERTIFICATE.pem(certificate.encoded()))
        .collect(Collectors.joining());
  }
}
