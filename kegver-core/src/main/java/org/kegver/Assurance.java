package org.kegver;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.sibling.setup.Testimony;

/** Says in plain words what {@code ok} proves and what it does not (protocol sections 1, 10). */
final class Assurance {
  static final String NOTHING =
      "Anything about how this key was made: the request did not pass every check.";

  private Assurance() {}

  static String reason(VerificationFacts facts) {
    Optional<String> setup =
        facts
            .testimony
            .map(Testimony::summary)
            .or(
                () ->
                    facts.notWitnessed.map(
                        why -> why + " An EC key does not depend on their trapdoor."));
    return howMade(facts) + setup.map(sentences -> " " + sentences).orElse("");
  }

  private static String howMade(VerificationFacts facts) {
    return facts.ticket().isPresent()
        ? "The key was made online, with fresh randomness from the CA."
        : "The key is well formed and was made for this CA and these names; it was made offline, so"
            + " nothing shows that it is unpredictable.";
  }

  static List<String> proved(VerificationFacts facts) {
    List<String> proved = new ArrayList<>();
    proved.add(
        isRsa(facts)
            ? "The key is well formed: it has exactly two prime factors, each of the right size."
            : "The key is well formed: it is a point of the standard curve.");
    proved.add(
        "The key was made for this CA, this subject and these names. It is not an older key, and"
            + " was not picked by hand: the user committed to a secret share, and a seed fixed"
            + " after that decided the key.");
    facts
        .ticket()
        .ifPresent(
            ticket -> {
              proved.add(
                  "The seed came from the CA's ticket of "
                      + ticket.issuedAt()
                      + ". Even if the user's random generator is broken or backdoored, the key cannot be"
                      + " recomputed from it by anyone who sees neither the ticket nor the request.");
              if (ticket.attempt() > 0) {
                proved.add(
                    "The CA counted this as the user's attempt "
                        + ticket.attempt()
                        + " since their last certificate.");
              }
            });
    facts.testimony.map(Testimony::summary).ifPresent(proved::add);
    proved.addAll(facts.provedOfCertificate);
    return List.copyOf(proved);
  }

  static List<String> notProved(VerificationFacts facts) {
    List<String> open = new ArrayList<>();
    if (facts.ticket().isEmpty()) {
      open.add(
          "That the key is unpredictable. It was made offline, so the CA added no randomness: a"
              + " broken or backdoored generator gets this same result for a key that someone else"
              + " can recompute. Only a ticket protects against that.");
    } else {
      open.add(
          "That the user's share is random or secret. Whoever can predict it and also sees the"
              + " ticket or the request gets the key, so keep both confidential.");
    }
    if (facts.ticket().map(Ticket::attempt).orElse(0) == 0) {
      open.add(
          "How often the user tried, since nobody counted. A million tries fix about 20 bits of"
              + " the key.");
    }
    if (isRsa(facts)) {
      open.add(
          "That the user took the first prime of each window, out of about "
              + facts.parameters.orElseThrow().windowFactor()
              + ", or that the key works with its exponent. The search is not a FIPS 186-5 method.");
    }
    open.add(
        "Where the key is kept, or that it has not leaked since, as it can when a bad generator is"
            + " used for signing. KEGVER makes keys in software, not inside an HSM or a TPM.");
    open.add(
        "That this request is new. The same request verifies again; the CA must notice reuse.");
    open.add(
        "That the CA was honest, and its own generator good. With its ticket key it can try seeds freely"
            + (isRsa(facts) && facts.testimony.isEmpty()
                ? ", and if it kept its trapdoor it can forge a transcript together with the key's holder."
                : "."));
    if (facts.testimony.isPresent()) {
      open.addAll(Testimony.ASSUMPTIONS);
    }
    open.addAll(facts.notProvedOfCertificate);
    return List.copyOf(open);
  }

  private static boolean isRsa(VerificationFacts facts) {
    return facts.keyType().orElseThrow().isRsa();
  }
}
