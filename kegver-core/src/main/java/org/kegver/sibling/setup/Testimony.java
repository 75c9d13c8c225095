package org.kegver.sibling.setup;

import java.time.Instant;
import java.util.List;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;

/**
 * What a pinned witness has signed about one set of parameters.
 *
 * @param name the subject of the pinned certificate, and never of one that came with the evidence
 * @param fingerprint SHA-256 of the pinned certificate
 * @param runs how many runs the witness began with this CA
 */
public record Testimony(String name, String fingerprint, int runs, Instant signedAt) {
  /** What a joint setup rests on in place of the CA's word, each as something not proved. */
  public static final List<String> ASSUMPTIONS =
      List.of(
          "That the witness or the CA followed the steps and erased its state. If both cheated,"
              + " they have the trapdoor. The ticket key is still the CA's alone.",
          "That a group without safe primes is sound. This rests on strong RSA, the low-order"
              + " assumption and the hardness of factoring, by an argument that has had no outside audit.",
          "That the modulus is unbiased. The two-party generation has no proof, and each run that"
              + " was begun lets a cheater bias the modulus a little.");

  /** The claim, in whole sentences. */
  public String summary() {
    return "The trapdoor no longer rests on the CA's word: the witness %s signed at %s that it made these parameters with the CA, and that it began %s with this CA."
        .formatted(Text.quote(name), signedAt, Text.count(runs, "run"));
  }

  public Json json() {
    return new Json()
        .put("name", name)
        .put("fingerprint", fingerprint)
        .put("runs", runs)
        .put("signedAt", signedAt);
  }
}
