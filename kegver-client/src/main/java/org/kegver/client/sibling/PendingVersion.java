package org.kegver.client.sibling;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.util.List;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.PrivateKeys;
import org.kegver.sibling.pkix.Request;

/** Fills the pending version of a folder. Each step may be killed, and then run again. */
record PendingVersion(
    ClientContext context, FolderVersions folder, HttpsCaller client, boolean renewal) {
  private static final String REQUESTER = "requester.txt";

  /** Puts a request into the pending version. */
  interface Preparation {
    void run() throws IOException;
  }

  /** Fails before any work unless a key store could be written. */
  static void requireKeyStorePassword(ClientContext context) {
    String missing =
        "PKCS#12 needs a password; use --password-prompt, --password-file or --password-env";
    try {
      Pkcs12File.requirePassword(
          context.newPassword().orElseThrow(() -> new InputException(missing)));
    } catch (FormatException e) {
      throw new InputException(e.getMessage());
    }
  }

  /** The id of the requester that began a version, or the empty text. */
  static String requesterOf(Path version) throws IOException {
    Path file = version.resolve(REQUESTER);
    return Files.exists(file) ? Files.readString(file).strip() : "";
  }

  /** Makes a key and its request, unless an earlier run has. */
  void withNewKey(KeyChoices choices, KeyType usual) throws IOException {
    RequesterGrant requester = begin();
    if (!Files.exists(pending(KeyInProgress.REQUEST))) {
      requester.requireNames(choices);
    }
    new KeyInProgress(context, folder.pending())
        .complete(client, choices.completedBy(requester, usual));
    Request request = request();
    if (!choices.areMetBy(request.key(), Names.of(request))) {
      throw unfinished("for other names or another key type; leave those options out to finish it");
    }
  }

  /** Makes a plain request for the key in use, unless an earlier run began something else. */
  void withSameKey(CertifiedKey key) throws IOException {
    if (folder.isUnfinished()) {
      withNewKey(KeyChoices.NONE, KeyType.RSA_2048);
      return;
    }
    begin();
    Bytes request = FormatException.asInput("the key cannot be kept: ", key::plainRequest);
    write(KeyInProgress.REQUEST, FileKind.REQUEST.pem(request));
  }

  /** As {@link #certify}, but begins once more if a restore of the service has ended the ticket. */
  Certificate prepareAndCertify(Preparation preparation, boolean keyStore) throws IOException {
    preparation.run();
    try {
      return certify(keyStore);
    } catch (ServiceException.Refused e) {
      if (!e.code.equals("ticket-ended")) {
        throw e;
      }
      context.note("the service was restored and has ended the ticket, so this begins again");
      preparation.run();
      return certify(keyStore);
    }
  }

  /** Sends the stored request as it is, and writes what comes back beside it. */
  private Certificate certify(boolean keyStore) throws IOException {
    Request request = request();
    // A plain request is for the key in use.
    if (request.attestations().isEmpty() && !Files.exists(pending(KeyInProgress.KEY))) {
      byte[] kept = Files.readAllBytes(folder.current().resolve(KeyInProgress.KEY));
      DurableFiles.create(pending(KeyInProgress.KEY), kept, DurableFiles.Access.OWNER);
    }
    PrivateKey privateKey =
        BoundedReads.read(
            pending(KeyInProgress.KEY), file -> PrivateKeys.read(file, context::existingPassword));
    CertificateOrder order = new CertificateOrder(request, privateKey);
    ServiceAnswer answer = send(order);
    CertifiedKey key;
    try {
      key = order.check(client, answer);
    } catch (ServiceException.Failed e) {
      throw e.advise("to begin again with a new key, remove the link " + folder.pending());
    }
    List<Certificate> chain = key.chain();
    write(FolderVersions.CERTIFICATE, ServerTrust.pem(chain.subList(0, 1)));
    write(FolderVersions.CHAIN, ServerTrust.pem(chain.subList(1, chain.size())));
    write(FolderVersions.FULL_CHAIN, ServerTrust.pem(chain));
    write(FolderVersions.ADDRESS, client.service().encode());
    JwtFile.rememberInPending(folder, client.credential());
    if (keyStore) {
      writeKeyStore(key, context.existingPassword());
    }
    if (!key.certificate().hasOnlyNamesOf(request)) {
      context.note("the CA changed the subject, or added names");
    }
    return key.certificate();
  }

  /** Only the requester that began a version may finish it, or the service would flag its key. */
  private RequesterGrant begin() throws IOException {
    RequesterGrant requester = RequesterGrant.forCertificate(client);
    String line = Text.printable(requester.id()) + "\n";
    // A pod that was replaced is another requester, and its own token is gone.
    if (folder.isUnfinished() && requester.isSiblingOf(requesterOf(folder.pending()))) {
      folder.abandon();
    }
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
      write(FolderVersions.RENEWAL, "");
    } else if (!resumed) {
      Files.deleteIfExists(pending(FolderVersions.RENEWAL));
    }
    return requester;
  }

  private ServiceAnswer send(CertificateOrder order) throws IOException {
    try {
      return order.send(client);
    } catch (FormatException e) {
      throw new InputException(pending(KeyInProgress.KEY) + ": " + e.getMessage());
    } catch (ServiceException.Failed e) {
      throw e.advise("the key and its request are saved, so run the same command again");
    } catch (ServiceException.Refused e) {
      if (e.endsTheRequest()) {
        folder.abandon();
      }
      throw e;
    }
  }

  private void writeKeyStore(CertifiedKey key, char[] password) throws IOException {
    byte[] store = FormatException.asInput(() -> Pkcs12File.of(key, password));
    DurableFiles.replace(pending(FolderVersions.KEY_STORE), store, DurableFiles.Access.OWNER);
  }

  private Request request() {
    return BoundedReads.read(pending(KeyInProgress.REQUEST), Request::read);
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
}
