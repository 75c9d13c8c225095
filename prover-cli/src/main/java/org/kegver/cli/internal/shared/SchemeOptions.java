package org.kegver.cli.internal.shared;

import org.kegver.protocols.sibling.SharedKeyClient;
import picocli.CommandLine.Option;

/** The options that choose how to sign. */
final class SchemeOptions {
  @Option(names = "--pss", description = "Pad by PSS, and not by PKCS#1 v1.5.")
  boolean pss;

  @Option(
      names = "--hash",
      paramLabel = "NAME",
      description = "One of sha256, sha384 and sha512. Default: ${DEFAULT-VALUE}.")
  String hash = "sha256";

  SharedKeyClient.Padding padding() {
    return new SharedKeyClient.Padding(hash, pss);
  }
}
