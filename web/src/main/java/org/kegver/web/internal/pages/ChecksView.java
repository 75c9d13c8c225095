package org.kegver.web.internal.pages;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.Policy;
import org.kegver.Report;
import org.kegver.Ticket;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.protocol.Transcript;

/**
 * A report, laid out for people.
 *
 * @param picture present if the key is verified
 */
record ChecksView(
    List<Check> checks,
    String tally,
    List<String> proved,
    List<String> notProved,
    @Nullable Picture picture) {
  private static final int SHORT = 12;

  /** One check, and the values that it looked at. */
  record Check(String outcome, String word, String description, List<PageText.Fact> numbers) {}

  /** The shortened values for the diagram of share and seed. */
  record Picture(
      boolean online, boolean rsa, String share, String nonce, String seed, String key) {}

  static ChecksView of(Report report, byte[] file, Policy policy, Optional<Parameters> parameters) {
    Optional<Request> request = Request.tryRead(file);
    Optional<Transcript> transcript = request.flatMap(Transcript::of);
    Map<String, List<PageText.Fact>> numbers = new HashMap<>();
    request.ifPresent(
        read -> {
          add(numbers, "request", "Size", Text.count(read.encoded().length(), "byte"));
          add(numbers, "request", "SHA-256", read.encoded().sha256().hex());
          add(numbers, "request-signature", "Key hash", read.key().hash().hex());
          add(numbers, "key-type", "Key", read.key().description());
        });
    report.transcriptHash().ifPresent(hash -> add(numbers, "transcript-present", "SHA-256", hash));
    report
        .parametersFingerprint()
        .ifPresent(hash -> add(numbers, "parameters-known", "Fingerprint", hash));
    parameters.ifPresent(
        set -> {
          add(numbers, "parameters-known", "Name", set.name());
          add(numbers, "parameters-valid", "Valid", PageText.validity(set));
          add(numbers, "blum-proof", "Window factor", Integer.toString(set.windowFactor()));
        });
    add(numbers, "parameters-valid", "Verified as of", PageText.time(report.verifiedAt()));
    add(
        numbers,
        "ticket-current",
        "Oldest allowed",
        Text.count(policy.maxTicketAge().toHours(), "hour"));
    add(
        numbers,
        "key-allowed",
        "Allowed",
        policy.keyTypes().stream().sorted().map(KeyType::code).collect(Collectors.joining(", ")));
    policy
        .maxAttempt()
        .ifPresent(limit -> add(numbers, "attempts", "Highest allowed", Integer.toString(limit)));
    transcript.ifPresent(read -> addTranscript(numbers, read));
    List<Check> checks = report.checks().stream().map(check -> check(check, numbers)).toList();
    long passed = checks.stream().filter(check -> check.outcome().equals("passed")).count();
    long apply = checks.stream().filter(check -> !check.outcome().equals("not-applicable")).count();
    return new ChecksView(
        checks,
        passed + " of " + apply + " passed",
        // The command is given a CA's certificate, whereas the page finds one and names it.
        report.proved().stream()
            .map(point -> point.replace("whose certificate was given", "that this page names"))
            .toList(),
        report.notProved(),
        transcript.filter(read -> report.isOk()).map(read -> picture(report, read)).orElse(null));
  }

  ChecksView withNotProved(String sentence) {
    List<String> open = new ArrayList<>(notProved);
    open.add(sentence);
    return new ChecksView(checks, tally, proved, List.copyOf(open), picture);
  }

  private static void addTranscript(
      Map<String, List<PageText.Fact>> numbers, Transcript transcript) {
    add(numbers, "context", "Context", transcript.context().hex());
    if (transcript.ticket().isPresent()) {
      Ticket ticket = transcript.ticket().orElseThrow();
      add(numbers, "ticket", "Binding", ticket.binding());
      add(numbers, "ticket", "The CA's randomness", confidential(transcript.nonce().orElseThrow()));
      add(numbers, "ticket-current", "Issued", PageText.time(ticket.issuedAt()));
      add(numbers, "attempts", "Attempt", Integer.toString(ticket.attempt()));
    }
    add(numbers, "proof", "Commitment to the share", transcript.commitment().hex());
    add(numbers, "proof", "Seed", confidential(transcript.seed()));
  }

  private static String confidential(Bytes value) {
    return start(value) + " (the rest is confidential)";
  }

  private static Picture picture(Report report, Transcript transcript) {
    return new Picture(
        transcript.ticket().isPresent(),
        report.keyType().orElseThrow().code().startsWith("rsa"),
        start(transcript.commitment()),
        transcript.nonce().map(ChecksView::start).orElse(""),
        start(transcript.seed()),
        start(Bytes.fromHex(report.keyHash().orElseThrow())));
  }

  /** Shortens a value. A seed must not be shown whole, as pages get printed and passed on. */
  private static String start(Bytes value) {
    String hex = value.hex();
    return hex.substring(0, Math.min(SHORT, hex.length())) + "…";
  }

  private static Check check(Report.Check check, Map<String, List<PageText.Fact>> numbers) {
    boolean ran =
        check.outcome() == Report.Outcome.PASSED || check.outcome() == Report.Outcome.FAILED;
    String word =
        switch (check.outcome()) {
          case PASSED -> "Passed";
          case FAILED -> "Failed";
          case NOT_APPLICABLE -> "Does not apply";
          case NOT_REACHED -> "Not reached";
        };
    return new Check(
        check.outcome().code(),
        word,
        check.description(),
        ran ? numbers.getOrDefault(check.id(), List.of()) : List.of());
  }

  private static void add(
      Map<String, List<PageText.Fact>> numbers, String check, String name, String value) {
    numbers.computeIfAbsent(check, id -> new ArrayList<>()).add(PageText.Fact.code(name, value));
  }
}
