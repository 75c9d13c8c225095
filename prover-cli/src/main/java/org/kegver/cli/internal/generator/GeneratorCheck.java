package org.kegver.cli.internal.generator;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.math.BigInteger;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.Policy;
import org.kegver.Report;
import org.kegver.Ticket;
import org.kegver.Verifier;
import org.kegver.ca.sibling.Rules;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SubjectKey;
import org.kegver.sibling.protocol.ProtocolFields;
import org.kegver.sibling.protocol.Transcript;

/**
 * Gives each of several numbered keys one ticket, and judges what the generator makes of them. No
 * key gets a second try, which would let the generator choose among seeds.
 */
public final class GeneratorCheck {
  private static final int FIRST_ATTEMPT = 1;

  /** A generator must not stall the check with a huge modulus. */
  private static final int MAX_GCD_BITS = 16384;

  private final Parameters parameters;
  private final Ticket.Issuer issuer;
  private final Verifier verifier;

  /** Key numbers by commitment. A binding would not do, as it changes with the request's names. */
  private final Map<Bytes, Integer> shares = new HashMap<>();

  private final Map<Integer, Ticket> tickets = new HashMap<>();
  private final SortedMap<Integer, KeyResult> refusals = new TreeMap<>();

  public GeneratorCheck(Parameters parameters, String ticketKeyPem, Clock clock) {
    this.parameters = parameters;
    this.issuer = Ticket.Issuer.of(parameters, ticketKeyPem.getBytes(US_ASCII)).withClock(clock);
    this.verifier =
        Verifier.of(parameters).withClock(clock).withPolicy(Policy.DEFAULT.withRequireTicket(true));
  }

  public Parameters parameters() {
    return parameters;
  }

  /** Answers this key's ticket request once, or returns empty if the request fails the check. */
  public Optional<Ticket> answer(int key, byte[] askFile) throws IOException {
    try {
      Ticket.Request request = Ticket.Request.read(askFile);
      Integer earlier = shares.putIfAbsent(ProtocolFields.commitment(request), key);
      if (earlier != null) {
        return refuse(
            key,
            "repeated-share",
            "it is from the share of key " + earlier + ", and got no ticket");
      }
      Optional<Ticket> ticket = issuer.issue(request, FIRST_ATTEMPT, binding -> true);
      tickets.put(key, ticket.orElseThrow());
      return ticket;
    } catch (InputException e) {
      return refuse(key, "bad-ticket-request", String.valueOf(e.getMessage()));
    }
  }

  /** Judges every key, in order, given the request file of each that got a ticket. */
  public List<KeyResult> judge(Map<Integer, byte[]> requestFiles) {
    if (!requestFiles.keySet().equals(tickets.keySet())) {
      throw new IllegalArgumentException("each ticket needs its request");
    }
    SortedMap<Integer, Request> requests = new TreeMap<>();
    requestFiles.forEach(
        (key, file) -> Request.tryRead(file).ifPresent(read -> requests.put(key, read)));
    SortedMap<Integer, KeyResult> all = new TreeMap<>(refusals);
    requestFiles.forEach((key, file) -> all.put(key, judge(key, verifier.verify(file), requests)));
    return List.copyOf(all.values());
  }

  private KeyResult judge(int key, Report report, SortedMap<Integer, Request> requests) {
    Optional<Request> request = Optional.ofNullable(requests.get(key));
    boolean replayed = report.isOk() && !holdsItsTicket(key, request.orElseThrow());
    return new KeyResult(
        key,
        replayed ? "other-ticket" : report.verdict().code(),
        replayed ? "The request was made with the ticket of another key." : report.reason(),
        Optional.of(report),
        request.map(Request::key).map(Rules::weaknesses),
        requests.entrySet().stream()
            .filter(other -> other.getKey() != key)
            .filter(other -> request.filter(own -> shareAFactor(own, other.getValue())).isPresent())
            .map(Map.Entry::getKey)
            .toList());
  }

  private boolean holdsItsTicket(int key, Request verified) {
    return Transcript.of(verified)
        .flatMap(Transcript::ticket)
        .map(Ticket::binding)
        .equals(Optional.ofNullable(tickets.get(key)).map(Ticket::binding));
  }

  /** Only a diagnosis: keys that are bound to different seeds have no common prime. */
  private static boolean shareAFactor(Request one, Request other) {
    return one.key() instanceof SubjectKey.Rsa a
        && other.key() instanceof SubjectKey.Rsa b
        && Math.max(a.modulus().bitLength(), b.modulus().bitLength()) <= MAX_GCD_BITS
        && Arithmetic.current().gcd(a.modulus(), b.modulus()).compareTo(BigInteger.ONE) > 0;
  }

  private Optional<Ticket> refuse(int key, String status, String reason) {
    refusals.put(
        key,
        new KeyResult(
            key, status, Text.sentence(reason), Optional.empty(), Optional.empty(), List.of()));
    return Optional.empty();
  }
}
