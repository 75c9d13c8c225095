package org.kegver.cli.internal.shared;

import org.kegver.InputException;
import org.kegver.protocols.internal.transport.remotekey.PaddingHash;
import org.kegver.protocols.internal.transport.remotekey.SignatureScheme;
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
  String hash = PaddingHash.SHA256.code();

  SignatureScheme scheme() {
    PaddingHash chosen =
        PaddingHash.named(hash)
            .filter(PaddingHash::signs)
            .orElseThrow(
                () ->
                    new InputException(
                        "--hash takes sha256, sha384 or sha512, not " + Text.quote(hash)));
    return pss ? SignatureScheme.pss(chosen) : SignatureScheme.pkcs1(chosen);
  }
}
