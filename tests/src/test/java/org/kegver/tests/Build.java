package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.condition.OS;

/** Where the build left the product. The defaults serve an IDE, which starts in this module. */
final class Build {
  static final Path ROOT =
      Path.of(System.getProperty("kegver.root", "..")).toAbsolutePath().normalize();
  static final String VERSION = System.getProperty("kegver.version", "0.1.0");

  private Build() {}

  /** The archive's bin/kegver, where it lies before it is packed. */
  static Path command() {
    return built(OS.WINDOWS.isCurrentOs() ? "dist/bin/kegver.bat" : "dist/bin/kegver");
  }

  static Path archive(String extension) {
    return built("kegver-" + VERSION + "." + extension);
  }

  /** The one package of a release, or bill of materials, whose name fits this pattern. */
  static Path product(String glob) throws IOException {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(built(""), glob)) {
      files.forEach(found::add);
    }
    assertThat(found).as("%s, a product of `mvn verify -Prelease`", glob).hasSize(1);
    return found.get(0);
  }

  /** The one jar that goes into EJBCA. */
  static Path pluginJar() {
    return built("../../ca-plugin/target/kegver-ejbca-" + VERSION + ".jar").normalize();
  }

  private static Path built(String name) {
    Path file = ROOT.resolve("prover-cli/target").resolve(name);
    assertThat(file).as("a product of `mvn package`").exists();
    return file;
  }
}
