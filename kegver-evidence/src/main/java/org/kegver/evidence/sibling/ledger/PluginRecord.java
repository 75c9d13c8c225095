package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.kegver.Policy;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.Verifier;
import org.kegver.ca.sibling.Ruling.Code;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.evidence.internal.format.Lines;
import org.kegver.evidence.internal.format.StrictJson;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import tools.jackson.databind.node.ObjectNode;

/**
 * A line of the gate's audit log, as docs/reference/gate.md describes it. It has only the fields
 * that this release knows, so that nothing unchecked enters a ledger.
 *
 * @param request the request's path within the gate's archive
 * @param omittedRequest is written only if present, so that older records keep their identity
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record PluginRecord(
    long version,
    Instant time,
    Optional<String> profile,
    Optional<String> profileMode,
    Optional<String> subject,
    Optional<String> keyHash,
    Optional<String> verdict,
    String decision,
    String reason,
    Optional<String> transcriptHash,
    Optional<String> mode,
    Optional<String> request,
    @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<String> omittedRequest,
    boolean receipt,
    List<String> findings,
    Optional<Long> durationMs) {
  private static final String HASH = "[0-9a-f]{64}";

  /** Only the names that the gate writes pass, so that no record points outside the archive. */
  private static final String ARCHIVED = "[0-9a-f]{2}/" + HASH + "-" + HASH + "\\.pem";

  /** The body of a call to import. Its records are read one by one, so that each can fail alone. */
  public record Batch(
      Optional<String> parameters,
      Optional<LedgerRow.PolicyVersion> policy,
      Optional<List<ObjectNode>> records,
      Optional<List<Bytes>> certificates) {
    public static Batch read(String text) throws FormatException {
      return StrictJson.read(text, Batch.class);
    }
  }

  /** A record of a batch, with its request's file. */
  public record Item(PluginRecord record, Optional<Bytes> request) {
    public static Item read(ObjectNode fields) throws FormatException {
      Item item = StrictJson.read(fields, Item.class);
      return new Item(item.record.checked(), item.request);
    }

    public Json json() {
      return StrictJson.write(this);
    }
  }

  public PluginRecord {
    omittedRequest = omittedRequest.map(hash -> hash.toLowerCase(Locale.ROOT));
  }

  /** Passes each line of a log to the sink with its number. A bad line fails when it is read. */
  public static void readLog(
      InputStream in, BiConsumer<Long, FormatException.Reading<PluginRecord>> sink)
      throws IOException {
    Lines lines = new Lines(in);
    try {
      for (Optional<String> line = lines.next(); line.isPresent(); line = lines.next()) {
        String text = line.orElseThrow();
        sink.accept(lines.number(), () -> read(text));
      }
    } catch (FormatException e) {
      sink.accept(
          lines.number(),
          () -> {
            throw new FormatException(e.getMessage() + "; the rest was not read");
          });
    }
  }

  public static PluginRecord read(String line) throws FormatException {
    return StrictJson.read(line, PluginRecord.class).checked();
  }

  private PluginRecord checked() throws FormatException {
    require(version == 1, "its version is not 1");
    require(decision.matches("[a-z-]{1,32}"), "its decision is no code");
    require(isAbsentOr(request, ARCHIVED), "its request is no name in an archive");
    require(isAbsentOr(keyHash, HASH), "its keyHash is no hash");
    require(isAbsentOr(omittedRequest, HASH), "its omittedRequest is no hash");
    require(isAbsentOr(mode, "online|offline"), "its mode is neither online nor offline");
    return this;
  }

  private static boolean isAbsentOr(Optional<String> field, String pattern) {
    return field.map(text -> text.matches(pattern)).orElse(true);
  }

  /** A hash that stays the same however a tool has spaced or ordered the record's fields. */
  public Bytes identity() {
    return Bytes.utf8(StrictJson.write(this).toString()).sha256();
  }

  /** Covers the request too, so a record imported without the right one can be imported again. */
  public String identity(Optional<Bytes> der) {
    return Bytes.concat(List.of(identity(), der.orElse(Bytes.EMPTY))).sha256().hex();
  }

  /**
   * The policy that applied to this record. A ticket-required verdict shows that the plugin
   * required tickets at the time, so one log may span a change of that setting.
   */
  public Policy policy(Policy given) {
    return verdict.equals(Optional.of(Verdict.TICKET_REQUIRED.code()))
        ? given.withRequireTicket(true)
        : given;
  }

  /** The verifier as of this record. */
  public Verifier verifier(Verifier current) {
    return DecisionCheck.asRecorded(current.at(time), verdict.orElse(""), transcriptHash);
  }

  /** How the record differs from what its request shows now, as a sentence. */
  public Optional<String> disagreement(Optional<Bytes> der, Report again) {

    if (der.isEmpty()) {
      boolean hadNone =
          (verdict.map(Verdict.MALFORMED_REQUEST.code()::equals).orElse(true)
                  || (omittedRequest.isPresent() && !isAllowed()))
              && !receipt;
      return request.isEmpty() && hadNone
          ? Optional.empty()
          : Optional.of("The record's request is not in the archive.");
    }
    if (!request.orElse("").endsWith(der.orElseThrow().sha256().hex() + ".pem")) {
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
    if ((!decision.equals(Code.KEY_MISMATCH.toString()) && !keyHash.equals(again.keyHash()))
        || !transcriptHash.equals(again.transcriptHash())) {
      return Optional.of("The record names another key or transcript than its request has.");
    }
    boolean mustVerify =
        receipt || (isAllowed() && profileMode.equals(Optional.of(Mode.ENFORCE.toString())));
    return mustVerify && !again.isOk()
        ? Optional.of(
            "The plugin passed the key as verified, but the request gets " + again.verdict() + ".")
        : Optional.empty();
  }

  public boolean isAllowed() {
    return decision.equals(Code.ALLOWED.toString());
  }
}
