package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.kegver.Policy;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.Verifier;
import org.kegver.ca.sibling.Ruling.Code;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;

/**
 * A line of a plugin's audit log, read back.
 *
 * @param archived the request's path within the archive
 */
public record PluginRecord(
    JsonObject fields, Instant time, String decision, String reason, Optional<String> archived) {
  /** Only what the gate writes, so that a record cannot point outside the archive. */
  private static final String ARCHIVED = "[0-9a-f]{2}/[0-9a-f]{64}-[0-9a-f]{64}\\.pem";

  private static final String OMITTED = "omittedRequest";

  public static PluginRecord read(JsonObject fields) throws FormatException {
    require(fields.number("version") == 1, "its version is not 1");
    PluginRecord read =
        new PluginRecord(
            fields,
            fields.time("time"),
            fields.text("decision"),
            fields.text("reason"),
            fields.optionalText("request"));
    require(read.decision.matches("[a-z-]{1,32}"), "its decision is no code");
    require(
        read.archived.map(name -> name.matches(ARCHIVED)).orElse(true),
        "its request is no name in an archive");
    require(
        fields.optionalText("keyHash").map(hash -> hash.matches("[0-9a-f]{64}")).orElse(true),
        "its keyHash is no hash");
    require(
        fields.optionalText("mode").map(mode -> mode.matches("online|offline")).orElse(true),
        "its mode is neither online nor offline");
    read.json();
    return read;
  }

  /** The fields that this release knows, so that nothing unchecked enters a ledger. */
  public Json json() throws FormatException {
    Json json = new Json().put("version", 1).put("time", time);
    for (String name :
        List.of(
            "profile",
            "profileMode",
            "subject",
            "keyHash",
            "verdict",
            "decision",
            "reason",
            "transcriptHash",
            "mode",
            "request")) {
      json.put(name, fields.optionalText(name));
    }
    // A record's identity is the hash of this text, so a field that it lacks must add nothing.
    if (fields.has(OMITTED)) {
      json.put(OMITTED, fields.hex(OMITTED, 32).hex());
    }
    return json.put("receipt", fields.flag("receipt"))
        .put("findings", fields.texts("findings"))
        .put("durationMs", fields.optionalNumber("durationMs"));
  }

  /** The same for the same record, however a tool has spaced or ordered its fields since. */
  public Bytes identity() throws FormatException {
    return Bytes.utf8(json().toString()).sha256();
  }

  /**
   * The policy as far as the record shows it. A refusal for want of a ticket shows that the plugin
   * asked for one, so that one log may span a change of that setting.
   */
  public Policy policy(Policy given) throws FormatException {
    return fields.optionalText("verdict").equals(Optional.of(Verdict.TICKET_REQUIRED.code()))
        ? given.withRequireTicket(true)
        : given;
  }

  /** The verifier as of this record. */
  public Verifier verifier(Verifier current) throws FormatException {
    return RecordedVerdict.verifier(
        current.at(time), fields.optionalText("verdict"), fields.optionalText("transcriptHash"));
  }

  /** How the record differs from what its request shows now, as a sentence. */
  public Optional<String> disagreement(Optional<Bytes> request, Report again)
      throws FormatException {
    Optional<String> verdict = fields.optionalText("verdict");
    if (request.isEmpty()) {
      boolean hadNone =
          (verdict.map(Verdict.MALFORMED_REQUEST.code()::equals).orElse(true)
                  || (fields.has(OMITTED) && !isAllowed()))
              && !fields.flag("receipt");
      return archived.isEmpty() && hadNone
          ? Optional.empty()
          : Optional.of("The record's request is not in the archive.");
    }
    if (!archived.orElse("").endsWith(request.orElseThrow().sha256().hex() + ".pem")) {
      return Optional.of("The archived request is not the one that the record names.");
    }
    if (!verdict.equals(Optional.of(again.verdict().code()))) {
      return Optional.of(
          "The plugin recorded the verdict "
              + Text.quote(verdict.orElse(""))
              + ", but the request gets "
              + again.verdict()
              + ".");
    }
    // For a key mismatch, the record names the key that the CA was about to certify.
    if ((!decision.equals(Code.KEY_MISMATCH.toString())
            && !fields.optionalText("keyHash").equals(again.keyHash()))
        || !fields.optionalText("transcriptHash").equals(again.transcriptHash())) {
      return Optional.of("The record names another key or transcript than its request has.");
    }
    boolean mustVerify =
        fields.flag("receipt")
            || (isAllowed()
                && fields.optionalText("profileMode").equals(Optional.of(Mode.ENFORCE.toString())));
    return mustVerify && !again.isOk()
        ? Optional.of(
            "The plugin passed the key as verified, but the request gets " + again.verdict() + ".")
        : Optional.empty();
  }

  public boolean isAllowed() {
    return decision.equals(Code.ALLOWED.toString());
  }
}
