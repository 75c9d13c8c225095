package org.kegver.protocols.internal.transport.tls;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.DurableFiles.Access;
import org.kegver.sibling.io.FileErrors;

/**
 * One party's folder, with its TLS identity. Every error is an {@link InputException} that names
 * the file.
 */
public class PartyFolder {
  private static final String CERTIFICATE_SUFFIX = ".crt";
  private static final String MAKE_IDENTITY =
      "`kegver shared init` or `kegver offload init` makes it";

  protected final Path path;

  public PartyFolder(Path path) {
    this.path = path;
  }

  public Path path() {
    return path;
  }

  public Path tlsKeyFile() {
    return path.resolve("tls-key.pem");
  }

  public Path certificateFile(String name) {
    return path.resolve(name + CERTIFICATE_SUFFIX);
  }

  /** The TLS key and its certificate. Other parties' certificates may lie in the folder too. */
  public PartyIdentity identity() {
    byte[] key = read(tlsKeyFile(), MAKE_IDENTITY, file -> file);
    List<PartyCertificate> certificates = new ArrayList<>();
    String unread = "";
    try (Stream<Path> files = Files.list(path)) {
      for (Path file : files.filter(PartyFolder::isCertificate).sorted().toList()) {
        try {
          certificates.add(read(file, MAKE_IDENTITY, PartyCertificate::read));
        } catch (InputException e) {
          unread = " (" + e.getMessage() + ")";
        }
      }
    } catch (IOException e) {
      throw FileErrors.cannotRead(path, e);
    }
    Optional<PartyIdentity> identity =
        about(tlsKeyFile(), () -> PartyIdentity.read(key, certificates));
    if (identity.isEmpty()) {
      throw new InputException(
          tlsKeyFile() + ": no NAME.crt beside it is the certificate of this key" + unread);
    }
    return identity.orElseThrow();
  }

  /** Stores a new identity, and makes the folder if need be. */
  public void create(PartyIdentity identity) {
    try {
      DurableFiles.createPrivateFolder(path);
    } catch (IOException e) {
      throw new InputException(path + ": cannot be made a folder: " + FileErrors.cause(e));
    }
    requireAbsent(tlsKeyFile());
    requireAbsent(certificateFile(identity.name()));
    create(tlsKeyFile(), identity.keyPem(), Access.OWNER);
    create(certificateFile(identity.name()), identity.certificate().pem(), Access.DEFAULT);
  }

  private static boolean isCertificate(Path file) {
    return file.toString().endsWith(CERTIFICATE_SUFFIX) && Files.isRegularFile(file);
  }

  private static void requireAbsent(Path file) {
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new InputException(file + ": it exists already, and is never overwritten");
    }
  }

  /** Writes a new file, and never over an old one. */
  protected static void create(Path file, String text, Access access) {
    requireAbsent(file);
    write(file, () -> DurableFiles.create(file, text.getBytes(StandardCharsets.UTF_8), access));
  }

  /** A change on the disk. */
  public interface Change {
    void make() throws IOException;
  }

  /** Makes the change, and names the file if it fails. */
  public static void write(Path file, Change change) {
    try {
      change.make();
    } catch (IOException e) {
      throw FileErrors.cannotWrite(file, e);
    }
  }

  protected static <T> T read(Path file, String ifMissing, BoundedReads.Reader<T> reader) {
    if (Files.notExists(file)) {
      throw new InputException(file + ": there is no such file; " + ifMissing);
    }
    return BoundedReads.read(file, reader);
  }

  protected static <T> T about(Path file, Supplier<T> work) {
    try {
      return work.get();
    } catch (InputException e) {
      throw e.in(file.toString());
    }
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
