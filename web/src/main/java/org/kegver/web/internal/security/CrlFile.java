package org.kegver.web.internal.security;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509CRL;
import java.util.List;
import org.kegver.sibling.io.FileErrors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An operator's file of CRLs, which is read again when it changes. */
final class CrlFile {
  private static final Logger LOG = LoggerFactory.getLogger(CrlFile.class);

  private final Path file;
  private List<X509CRL> crls;
  private String version;

  CrlFile(Path file) {
    this.file = file;
    this.version = version(file);
    try {
      this.crls = parse(Files.readAllBytes(file));
    } catch (IOException e) {
      throw FileErrors.cannotRead(file, e);
    }
  }

  /** At least one CRL, from DER or PEM. */
  static List<X509CRL> parse(byte[] content) throws IOException {
    List<X509CRL> found;
    try {
      found =
          CertificateFactory.getInstance("X.509")
              .generateCRLs(new ByteArrayInputStream(content))
              .stream()
              .map(X509CRL.class::cast)
              .toList();
    } catch (GeneralSecurityException | RuntimeException | StackOverflowError malformed) {
      // Java's parser recurses once for each level of nesting, without a limit.
      found = List.of();
    }
    if (found.isEmpty()) {
      throw new IOException("it holds no readable revocation list");
    }
    return found;
  }

  /** A file that is missing or half written leaves its last CRLs, which expire by themselves. */
  synchronized List<X509CRL> crls() {
    String present = version(file);
    if (!present.equals(version)) {
      version = present;
      try {
        crls = parse(Files.readAllBytes(file));
      } catch (IOException e) {
        LOG.atError()
            .addKeyValue("reason", FileErrors.cannotRead(file, e).getMessage())
            .log("a file of CRLs cannot be read again");
      }
    }
    return crls;
  }

  private static String version(Path file) {
    try {
      BasicFileAttributes about = Files.readAttributes(file, BasicFileAttributes.class);
      return about.fileKey()
          + " "
          + about.lastModifiedTime()
          + " "
          + about.size()
          + " "
          + Files.isReadable(file);
    } catch (IOException missing) {
      return "";
    }
  }
}
