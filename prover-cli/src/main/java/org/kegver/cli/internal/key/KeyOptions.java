package org.kegver.cli.internal.key;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kegver.KeyType;
import org.kegver.client.sibling.KeyChoices;
import org.kegver.client.sibling.ServiceAddress;
import picocli.CommandLine.Option;

/** The options that say which key to make, and for whom. */
public final class KeyOptions {
  @Option(
      names = "--fingerprint",
      paramLabel = "SHA256",
      description = "Stop unless the parameters have this fingerprint.")
  @Nullable String fingerprint;

  @Option(
      names = "--subject",
      paramLabel = "DN",
      description = "The subject, as CN=a,O=b or as /O=b/CN=a.")
  @Nullable String subject;

  @Option(
      names = "--san",
      paramLabel = "NAME",
      description = "A DNS name, IP address, e-mail address or URI. Repeat it for more.")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--key-type",
      paramLabel = "TYPE",
      completionCandidates = KeyTypes.class,
      description = "One of ${COMPLETION-CANDIDATES}. Default: rsa-2048.")
  @Nullable KeyType keyType;

  public KeyChoices choices() {
    return new KeyChoices(
        keyType,
        subject,
        names,
        fingerprint == null ? null : ServiceAddress.parseFingerprint("--fingerprint", fingerprint));
  }

  /** The key type codes, for the help text and for shell completion. */
  public static final class KeyTypes implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Arrays.stream(KeyType.values()).map(KeyType::code).iterator();
    }
  }
}
