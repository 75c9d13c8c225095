package org.kegver.client.sibling;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.SubjectKey;

/**
 * Which key to make, and for whom. The service's grant fills in whatever is null or empty.
 *
 * @param fingerprint the SHA-256 that the parameters must have, in lower case
 */
public record KeyChoices(
    @Nullable KeyType keyType,
    @Nullable String subject,
    List<String> names,
    @Nullable String fingerprint) {
  /** The status that is shown while a key is made. */
  public static final String MAKING_THE_KEY = "Making the key and its transcript";

  static final KeyChoices NONE = new KeyChoices(null, null, List.of(), null);

  public static Optional<KeyType> typeOf(SubjectKey key) {
    String code = "";
    if (key instanceof SubjectKey.Rsa rsa) {
      code = "rsa-" + rsa.modulus().bitLength();
    } else if (key instanceof SubjectKey.Ec ec) {
      code = "ec-p" + ec.point().length() / 2 * Byte.SIZE;
    }
    return Text.constant(KeyType.values(), code);
  }

  /** A prover for these choices, once the parameters in the file have passed every check. */
  public Prover prover(ClientContext context, Path parametersFile) {
    return applyTo(
        context.read(
            parametersFile, file -> checkedProver(context, pinned(Parameters.read(file)))));
  }

  static Prover checkedProver(ClientContext context, Parameters parameters) {
    try {
      return context.checkedProver(parameters).withClock(context.clock());
    } finally {
      context.showProgress("");
    }
  }

  Prover applyTo(Prover plain) {
    Prover prover = plain.withNames(names.toArray(String[]::new));
    prover = subject == null ? prover : prover.withSubject(subject);
    return keyType == null ? prover : prover.withKeyType(keyType);
  }

  Parameters pinned(Parameters parameters) {
    if (fingerprint != null && !fingerprint.equals(parameters.fingerprint())) {
      throw new InputException(
          "these are not the parameters that you expect: their fingerprint is "
              + parameters.fingerprint());
    }
    return parameters;
  }

  KeyChoices completedBy(RequesterGrant grant, KeyType usual) {
    return new KeyChoices(
        keyType == null ? grant.keyType(usual) : keyType,
        subject == null ? grant.subject() : subject,
        names.isEmpty() ? grant.names() : names,
        fingerprint);
  }

  /** Whether an existing key has the chosen type, subject and names. Unset choices match. */
  public boolean areMetBy(SubjectKey key, Names its) {
    Names wanted =
        FormatException.asInput(
            "--subject or --san: ", () -> Names.parse(subject == null ? "" : subject, names));
    return (keyType == null || typeOf(key).equals(Optional.of(keyType)))
        && its.firstMissing(wanted).isEmpty()
        && (subject == null || wanted.subject().isSameAs(its.subject()));
  }
}
