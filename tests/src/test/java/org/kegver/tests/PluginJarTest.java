package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** The jar that an operator puts into EJBCA. */
class PluginJarTest {
  @Test
  void holdsTheHooksTheirServiceFilesAndCore() throws IOException {
    assertThat(files())
        .contains(
            "org/kegver/ca/ejbca/RequestProcessor.class",
            "org/kegver/ca/ejbca/ReceiptExtension.class",
            "META-INF/services/org.cesecore.certificates.ca.ExtendedUserDataHandler",
            "META-INF/services/"
                + "org.cesecore.certificates.certificate.certextensions.CustomCertificateExtension",
            "org/kegver/Verifier.class");
  }

  /** Anything under org/cesecore or org/bouncycastle could shadow the CA's own classes. */
  @Test
  void holdsNobodyElsesClasses() throws IOException {
    assertThat(files())
        .allMatch(name -> name.startsWith("org/kegver/") || name.startsWith("META-INF/"))
        .noneMatch(name -> name.startsWith("META-INF/") && name.endsWith(".class"));
  }

  @Test
  void isInTheArchive() throws IOException {
    String name = "kegver-" + Build.VERSION + "/ejbca/" + Build.pluginJar().getFileName();
    try (ZipFile archive = new ZipFile(Build.archive("zip").toFile())) {
      assertThat(archive.getEntry(name)).as(name).isNotNull();
      assertThat(archive.getInputStream(archive.getEntry(name)))
          .hasBinaryContent(Files.readAllBytes(Build.pluginJar()));
    }
  }

  private static List<String> files() throws IOException {
    try (ZipFile jar = new ZipFile(Build.pluginJar().toFile())) {
      return jar.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
    }
  }
}
