package org.kegver.cli.internal.key;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.cli.internal.shell.OptionValues;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.SubjectKey;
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

  /** Options that choose at most the type. */
  public static KeyOptions ofType(@Nullable KeyType type) {
    KeyOptions options = new KeyOptions();
    options.keyType = type;
    return options;
  }

  /** These options, with what they leave open taken from what the service grants. */
  public KeyOptions completedBy(Requester requester, KeyType usual) {
    KeyOptions whole = ofType(keyType == null ? requester.keyType(usual) : keyType);
    whole.fingerprint = fingerprint;
    whole.subject = subject == null ? requester.subject() : subject;
    whole.names = names.isEmpty() ? requester.names() : names;
    return whole;
  }

  /** Whether an existing key has the type, the subject and the names, as far as they are given. */
  public boolean areMetBy(SubjectKey key, DistinguishedName itsSubject, Bytes itsNames) {
    Names wanted =
        FormatException.asInput(() -> Names.parse(subject == null ? "" : subject, names));
    return (keyType == null || typeOf(key).equals(Optional.of(keyType)))
        && Names.of(itsSubject, itsNames).firstMissing(wanted).isEmpty()
        && (subject == null || wanted.subject().isSameAs(itsSubject));
  }

  public static Optional<KeyType> typeOf(SubjectKey key) {
    String code = "";
    if (key instanceof SubjectKey.Rsa rsa) {
      code = "rsa-" + rsa.modulus().bitLength();
    } else if (key instanceof SubjectKey.Ec ec) {
      code = "ec-p" + ec.point().length() / 2 * Byte.SIZE;
    }
    String found = code;
    return Arrays.stream(KeyType.values()).filter(type -> type.code().equals(found)).findFirst();
  }

  /** A prover for these options, once the parameters have passed every check. */
  Prover prover(Shell shell, Path parametersFile) {
    Parameters parameters = shell.read(parametersFile, file -> pinned(Parameters.read(file)));
    return apply(
        shell, Shell.about(parametersFile, () -> new CheckedParameters(shell).prover(parameters)));
  }

  Prover apply(Shell shell, Prover plain) {
    Prover prover = plain.withClock(shell.clock()).withNames(names.toArray(String[]::new));
    prover = subject == null ? prover : prover.withSubject(subject);
    return keyType == null ? prover : prover.withKeyType(keyType);
  }

  Parameters pinned(Parameters parameters) {
    if (fingerprint == null) {
      return parameters;
    }
    if (!OptionValues.fingerprint("--fingerprint", fingerprint).equals(parameters.fingerprint())) {
      throw new InputException(
          "these are not the parameters that you expect: their fingerprint is "
              + parameters.fingerprint());
    }
    return parameters;
  }

  /** For help and completion. */
  public static final class KeyTypes implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Arrays.stream(KeyType.values()).map(KeyType::code).iterator();
    }
  }
}
