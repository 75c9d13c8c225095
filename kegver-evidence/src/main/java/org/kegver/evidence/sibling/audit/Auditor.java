package org.kegver.evidence.sibling.audit;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.kegver.InputException;
import org.kegver.Receipt;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.Verifier;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.protocol.Transcript;
import org.kegver.sibling.protocol.WitnessPins;
import org.kegver.sibling.setup.Testimony;

/**
 * Finds each certificate's request in an archive, and verifies it again. Requests are matched by
 * content and not by file name, so any folder of requests will do. The class is thread-safe, but
 * every request must be added before the first audit.
 */
public final class Auditor {
  public static final String NO_REQUEST = "no-request";
  public static final String NO_RECEIPT = "no-receipt";

  /** These statuses fault only the certificate, so no other request needs to be tried. */
  private static final List<String> ONLY_THE_CERTIFICATE_LACKS =
      List.of(NO_RECEIPT, Verdict.ISSUER_NOT_CHECKED.code());

  /** Without a Receipt, notBefore is the only date, and CAs backdate it by these amounts. */
  private static final List<Duration> BACKDATING =
      List.of(Duration.ZERO, Duration.ofHours(1), Duration.ofHours(48));

  /**
   * The outcome of auditing one certificate.
   *
   * @param status {@code ok}, {@link #NO_REQUEST}, {@link #NO_RECEIPT}, or the verdict's code
   * @param namesDiffer whether the certificate has a subject or a name that the request did not
   * @param witness what a pinned witness says of the parameters, if the status is {@code ok}
   */
  public record Result(
      String status,
      String reason,
      Optional<Path> request,
      Optional<Report.Mode> mode,
      boolean namesDiffer,
      Optional<Testimony> witness) {
    public boolean isOk() {
      return status.equals(Verdict.OK.code());
    }
  }

  private record Archived(Path file, Optional<Bytes> transcriptHash) {}

  private final Verifier verifier;
  private final boolean requireReceipt;
  private final Map<Bytes, List<Archived>> byKey = new ConcurrentHashMap<>();

  /** Unless a Receipt is required, a certificate without one passes by its key, names and dates. */
  public Auditor(Verifier verifier, boolean requireReceipt) {
    this.verifier = verifier;
    this.requireReceipt = requireReceipt;
  }

  /** Indexes a request by its key. Only its path and hashes stay in memory. */
  public void add(Path file, Request request) {
    Optional<Bytes> transcript;
    try {
      transcript = request.transcript().map(Der::encoded).map(Bytes::sha256);
    } catch (FormatException leftToTheVerifier) {
      transcript = Optional.empty();
    }
    byKey
        .computeIfAbsent(
            request.key().hash(), key -> Collections.synchronizedList(new ArrayList<>()))
        .add(new Archived(file, transcript));
  }

  public Result audit(Certificate certificate) {
    boolean hasReceipt =
        certificate.extensions().all().stream()
            .anyMatch(found -> found.type().equals(Oids.RECEIPT));
    Optional<Result> best = Optional.empty();
    for (Archived candidate : candidates(certificate)) {
      Result result = check(certificate, hasReceipt, candidate.file());
      if (result.isOk() || ONLY_THE_CERTIFICATE_LACKS.contains(result.status())) {
        return result;
      }
      best = best.or(() -> Optional.of(result));
    }
    return best.orElseGet(
        () ->
            missing(
                hasReceipt
                    ? "It has a Receipt, but the archive has no request for its key: the request is lost, or the Receipt is forged."
                    : "It has no Receipt, and the archive has no request for its key.",
                Optional.empty()));
  }

  /**
   * The requests for the key: first those that the Receipt names, then others with a transcript.
   */
  private List<Archived> candidates(Certificate certificate) {
    Optional<Bytes> named = namedTranscript(certificate);
    return byKey.getOrDefault(certificate.key().hash(), List.of()).stream()
        .sorted(
            Comparator.comparing((Archived found) -> found.transcriptHash().isEmpty())
                .thenComparing(found -> !found.transcriptHash().equals(named))
                .thenComparing(Archived::file))
        .toList();
  }

  private Result check(Certificate certificate, boolean hasReceipt, Path file) {
    byte[] request;
    boolean namesDiffer;
    boolean datedByTicket;
    try {
      request = BoundedReads.read(file);
      Request read = Request.read(request);
      namesDiffer = !certificate.hasOnlyNamesOf(read);
      datedByTicket =
          !requireReceipt && Transcript.of(read).flatMap(Transcript::ticket).isPresent();
    } catch (IOException e) {
      return missing(
          "Its request can no longer be read: " + FileErrors.cause(e) + ".", Optional.of(file));
    } catch (FormatException e) {
      return missing("Its request changed during the audit.", Optional.of(file));
    }
    Report report =
        hasReceipt || datedByTicket
            ? verifier.audit(request, certificate.encoded().toArray())
            : verifyAtIssuance(certificate, request);
    if (requireReceipt
        && !hasReceipt
        && (report.isOk()
            || report.verdict() == Verdict.ISSUER_NOT_CHECKED
            || report.verdict() == Verdict.NOT_WITNESSED)) {
      return new Result(
          NO_RECEIPT,
          "Its archived request verifies, but it has no Receipt, so nothing shows that the CA checked before it issued.",
          Optional.of(file),
          report.mode(),
          namesDiffer,
          Optional.empty());
    }
    Optional<Report.Mode> mode = report.mode().filter(claimed -> report.isOk());
    String how =
        report.isOk() && !hasReceipt
            ? "It has no Receipt, and is accepted by its key, names and dates. "
            : "";
    return new Result(
        report.verdict().code(),
        how + report.reason(),
        Optional.of(file),
        mode,
        namesDiffer,
        WitnessPins.testimony(report));
  }

  private Report verifyAtIssuance(Certificate certificate, byte[] request) {
    List<Report> untimely = new ArrayList<>();
    for (Duration backdated : BACKDATING) {
      Verifier then = verifier.at(certificate.notBefore().plus(backdated));
      Report report = then.audit(request, certificate.encoded().toArray());
      if (report.verdict() != Verdict.TICKET_NOT_CURRENT
          && report.verdict() != Verdict.PARAMETERS_NOT_VALID) {
        return report;
      }
      untimely.add(report);
    }
    return untimely.get(0);
  }

  private static Optional<Bytes> namedTranscript(Certificate certificate) {
    try {
      Optional<Bytes> receipt = certificate.extensions().receipt();
      return receipt.isEmpty()
          ? Optional.empty()
          : Optional.of(
              Bytes.fromHex(Receipt.read(receipt.orElseThrow().toArray()).transcriptHash()));
    } catch (FormatException | InputException leftToTheVerifier) {
      return Optional.empty();
    }
  }

  private static Result missing(String reason, Optional<Path> file) {
    return new Result(NO_REQUEST, reason, file, Optional.empty(), false, Optional.empty());
  }
}
