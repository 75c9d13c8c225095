package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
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
  void holdsNothingThatOnlyMakesKeysOrReadsLedgers() throws IOException {
    assertThat(files())
        .noneMatch(
            name -> name.matches(".*/(Prover|HandPickedKey|ReportJson|OpenSslExtensions)\\b.*"))
        .noneMatch(name -> name.matches("org/kegver/(evidence|cli|.*demo)/.*"));
  }

  /** The build leaves out unused classes. One too many would fail only inside the CA. */
  @Test
  void holdsEveryClassOfOursThatItsClassesName() throws IOException {
    Pattern ours = Pattern.compile("org/kegver/[\\w/$-]+");
    Set<String> named = new TreeSet<>();
    try (ZipFile jar = new ZipFile(Build.pluginJar().toFile())) {
      for (String name : files().stream().filter(file -> file.endsWith(".class")).toList()) {
        byte[] code = jar.getInputStream(jar.getEntry(name)).readAllBytes();
        ours.matcher(new String(code, StandardCharsets.ISO_8859_1))
            .results()
            .forEach(found -> named.add(found.group() + ".class"));
      }
    }
    // This class has only constants, which the compiler copies to where they are used.
    named.remove("org/kegver/sibling/format/Oids.class");
    assertThat(files()).containsAll(named);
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
