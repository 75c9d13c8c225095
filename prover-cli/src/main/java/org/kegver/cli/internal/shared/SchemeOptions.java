package org.kegver.cli.internal.shared;

import org.kegver.InputException;
import org.kegver.protocols.internal.rsa.Hash;
import org.kegver.protocols.internal.rsa.Scheme;
import org.kegver.sibling.base.Text;
import picocli.CommandLine.Option;

/** The options that choose how to sign. */
final class SchemeOptions {
  @Option(names = "--pss", description = "Pad by PSS, and not by PKCS#1 v1.5.")
  boolean pss;

  @Option(
      names = "--hash",
      paramLabel = "NAME",
      description = "One of sha256, sha384 and sha512. Default: ${DEFAULT-VALUE}.")
  String hash = Hash.SHA256.code();

  Scheme scheme() {
    Hash chosen =
        Hash.named(hash)
            .filter(Hash::signs)
            .orElseThrow(
                () ->
                    new InputException(
                        "--hash takes sha256, sha384 or sha512, not " + Text.quote(hash)));
    return pss ? Scheme.pss(chosen) : Scheme.pkcs1(chosen);
  }
}
