package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The checkout in the property ejbca.home, which its owner has built. It is only read. */
final class BuiltEjbca {
  private BuiltEjbca() {}

  /** The EAR's libraries, unpacked into the folder, and then those that a server would provide. */
  static List<Path> jars(Path folder) throws IOException {
    String given = System.getProperty("ejbca.home", "");
    assertThat(given).as("-Dejbca.home, the path of a built EJBCA checkout").isNotBlank();
    Path home = Build.ROOT.resolve(given);
    Path ear = home.resolve("dist/ejbca.ear");
    assertThat(ear).as("the EAR; build EJBCA first, as its own manual says").isRegularFile();

    List<Path> jars = new ArrayList<>();
    Files.createDirectories(folder);
    try (ZipFile zip = new ZipFile(ear.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        // The EAR may hold an earlier build of ours.
        if (entry.getName().matches("lib/(?!kegver)[\\w.-]+\\.jar")) {
          Path jar = folder.resolve(entry.getName().substring("lib/".length()));
          try (InputStream in = zip.getInputStream(entry)) {
            Files.copy(in, jar);
          }
          jars.add(jar);
        }
      }
    }
    try (Stream<Path> files = Files.walk(home.resolve("lib"), 2)) {
      files
          .filter(
              file ->
                  home.toUri()
                      .relativize(file.toUri())
                      .getPath()
                      .matches("lib/(jee/|hibernate/|log4j).*\\.jar"))
          .sorted()
          .forEach(jars::add);
    }
    return jars;
  }
}
