package org.kegver.tests.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.Prover;

/** A default setup and a request of each type, made once and read by every forked JVM. */
public final class Workload {
  static final String PROPERTY = "kegver.workload";
  static final String NAME = "www.example.org";

  private Workload() {}

  static void make(Path folder) throws IOException {
    Parameters.Created created = Parameters.setup("Benchmark CA").run();
    Files.writeString(folder.resolve("params.pem"), created.parameters().pem());
    Files.writeString(folder.resolve("trapdoor.pem"), created.trapdoorPem());
    for (KeyType type : KeyType.values()) {
      Files.writeString(
          folder.resolve(type + ".pem"),
          prover(created.parameters(), type).proveOffline().requestPem());
    }
  }

  static Prover prover(Parameters parameters, KeyType type) {
    return Prover.of(parameters).withKeyType(type).withSubject("CN=" + NAME).withNames(NAME);
  }

  public static Parameters parameters() throws IOException {
    return Parameters.read(file("params"));
  }

  public static byte[] file(String name) throws IOException {
    return Files.readAllBytes(Path.of(System.getProperty(PROPERTY), name + ".pem"));
  }
}
