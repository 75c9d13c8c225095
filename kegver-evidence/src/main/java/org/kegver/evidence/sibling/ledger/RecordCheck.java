package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.Verifier;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;

/**
 * Checks that rows which are in their places also tell the truth: each request gets the verdict
 * that is recorded, and each renewal and certificate is for a key that was allowed.
 */
public final class RecordCheck {
  private final JsonObject.Parser json;
  private final Map<String, Parameters> parameters = new LinkedHashMap<>();
  private final Map<Long, JsonObject> policies = new HashMap<>();
  private final AllowedKeys allowed = new AllowedKeys();
  private long requests;

  public RecordCheck(JsonObject.Parser json) {
    this.json = json;
  }

  /** Takes the rows in order, on one thread. What it returns is the costly part, for any thread. */
  public Supplier<Optional<Fault>> accept(LedgerEntry entry) {
    try {
      switch (entry.kind()) {
        case "parameters" -> {
          Parameters set = parameters(json.object(entry.body()));
          parameters.put(set.fingerprint(), set);
        }
        case RecordedPolicy.KIND -> policies.put(entry.seq(), json.object(entry.body()));
        case "certificate" -> certificate(json.object(entry.body()));
        case RecordedDecision.KIND -> {
          return decision(json.object(entry.body()), entry.seq());
        }
        default -> {
          // The other kinds claim nothing that could be computed again.
        }
      }
      return Optional::empty;
    } catch (FormatException e) {
      return () -> fault(entry.seq(), e);
    }
  }

  public long requests() {
    return requests;
  }

  /** The fingerprints of the parameters that the ledger brought along. */
  public List<String> fingerprints() {
    return List.copyOf(parameters.keySet());
  }

  /** The set in a row of the kind {@code parameters}. */
  public static Parameters parameters(JsonObject body) throws FormatException {
    try {
      Parameters set = Parameters.read(Bytes.utf8(body.text("pem")).toArray());
      require(
          set.fingerprint().equals(body.text("fingerprint")),
          "its parameters have another fingerprint");
      return set;
    } catch (InputException e) {
      throw new FormatException(e.getMessage());
    }
  }

  private Supplier<Optional<Fault>> decision(JsonObject body, long seq) throws FormatException {
    RecordedDecision decision = RecordedDecision.read(seq, body);
    Optional<JsonObject> policy = Optional.ofNullable(policies.get(decision.policy()));
    require(policy.isPresent(), "it names a policy that is in no earlier row");
    Verifier verifier = decision.verifier(List.copyOf(parameters.values()), policy.orElseThrow());
    if (decision.isAllowed()) {
      Optional<Bytes> key = keyHash(decision, body);
      key.ifPresent(hash -> allowed.add(seq, hash, decision.receipt()));
      require(
          !decision.isRenewal()
              || (key.isPresent()
                  && decision.first().orElseThrow() < seq
                  && allowed.has(
                      decision.first().orElseThrow(), key.orElseThrow(), decision.receipt())),
          "it renews a key that the decision which it names did not allow with this Receipt");
    }
    requests += decision.request().isPresent() ? 1 : 0;
    return () -> {
      try {
        decision.confirm(verifier);
        return Optional.empty();
      } catch (FormatException e) {
        return fault(seq, e);
      }
    };
  }

  /** The key that a decision is about. Where a plugin had no request, its record names the key. */
  public static Optional<Bytes> keyHash(RecordedDecision decision, JsonObject body)
      throws FormatException {
    JsonObject source =
        decision.request().isEmpty() && body.has("imported")
            ? body.object("imported")
            : decision.report();
    return source.has("keyHash") ? Optional.of(source.hex("keyHash", 32)) : Optional.empty();
  }

  private void certificate(JsonObject body) throws FormatException {
    Certificate certificate = Certificate.decode(body.base64("certificate").orElse(Bytes.EMPTY));
    require(
        allowed.has(
            body.number("enrollment"),
            certificate.key().hash(),
            certificate.extensions().receipt()),
        "its certificate has a key or a Receipt that its enrollment did not allow");
  }

  private static Optional<Fault> fault(long seq, FormatException e) {
    return Optional.of(
        new Fault(
            Fault.Kind.FALSE_RECORD, seq, "Row " + seq + " is false: " + e.getMessage() + "."));
  }
}
