package org.kegver.evidence.sibling.ledger;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.x509.Extension;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.Receipt;
import org.kegver.Report;
import org.kegver.Seeded;
import org.kegver.TestCa;
import org.kegver.Ticket;
import org.kegver.Vectors;
import org.kegver.evidence.sibling.ledger.LedgerRow.Decision;
import org.kegver.evidence.sibling.pack.PackWriter;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;

/** Writes rows as the service would, but keeps no rule, so that a test can break one. */
public class WrittenLedger implements PackWriter.Origin {
  public static final Bytes SECRET = Bytes.utf8("the ledger key of the tests").sha256();

  /** A key, and the decision that verified it. */
  public record Enrolled(String requester, long seq, Prover.Result key) {
    public String keyHash() {
      return key.report().keyHash().orElseThrow();
    }
  }

  public final List<LedgerEntry> rows = new ArrayList<>();
  public final List<Checkpoint> checkpoints = new ArrayList<>();
  public Instant now = Vectors.TIME;
  public String route = "api";

  /** The certificate that the caller shows, if it uses no code. */
  public Optional<Certificate> client = Optional.empty();

  /** The profiles of the next policy. */
  public Optional<List<Profile>> profiles = Optional.empty();

  /** The mode of the next policy. */
  public Optional<String> mode = Optional.empty();

  public long size;
  private Bytes hash = LedgerEntry.GENESIS;
  private long policy;
  private int shares;

  /** Writes the parameters and a policy of 2 attempts and a key age of 10 days. */
  public void start() {
    add(
        new LedgerRow.ParameterSet(
            "setup", TestCa.parameters().fingerprint(), false, TestCa.paramsPem()));
    policy(2, "P10D", Optional.of(10));
  }

  public long add(LedgerRow row) {
    LedgerEntry entry = LedgerEntry.of(++size, now, row);
    hash = LedgerEntry.link(hash, entry.digest());
    store(entry);
    return size;
  }

  protected void store(LedgerEntry entry) {
    rows.add(entry);
  }

  public Checkpoint sign() {
    checkpoints.add(Checkpoint.sign(size, hash, now, SECRET));
    return checkpoints.get(checkpoints.size() - 1);
  }

  @Override
  public Checkpoint sign(Bytes manifest) {
    return Checkpoint.sign(0, manifest, now, SECRET);
  }

  @Override
  public List<LedgerEntry> rowsAfter(long seq, int limit) {
    return rows.stream().skip(seq).limit(limit).toList();
  }

  @Override
  public List<Checkpoint> checkpointsAfter(long seq, long through) {
    return checkpoints.stream()
        .filter(signed -> signed.seq() > seq && signed.seq() <= through)
        .toList();
  }

  public void passDays(int days) {
    now = now.plus(Duration.ofDays(days));
  }

  public void policy(int maxAttempt, String maxKeyAge, Optional<Integer> maxNewKeys) {
    policy =
        add(
            new LedgerRow.PolicyVersion(
                List.of("ec-p256", "rsa-2048"),
                "P7D",
                Optional.of(maxAttempt),
                maxNewKeys,
                Optional.of(maxKeyAge),
                Optional.empty(),
                Optional.of(List.of("est")),
                Optional.empty(),
                profiles,
                mode));
  }

  /** A code for the tests' usual names, which lasts 5 days. */
  public void code(String requester, int uses) {
    code(requester, uses, TestCa.NAME);
  }

  public void code(String requester, int uses, String name) {
    add(
        new LedgerAction.CreateCode(
            "admin",
            requester,
            "",
            TestCa.SUBJECT,
            List.of("DNS:" + name),
            now.plus(Duration.ofDays(5)),
            uses,
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty()));
  }

  public Prover prover(KeyType type) {
    return TestCa.prover(type)
        .withClock(Clock.fixed(now, ZoneOffset.UTC))
        .withRandom(Seeded.random("share " + shares++));
  }

  public Prover.Pending share() {
    return prover(KeyType.EC_P256).commit();
  }

  public Ticket ticket(String requester, Prover.Pending share, int attempt) {
    Ticket ticket = TestCa.ticket(share.ticketRequest(), now, attempt);
    add(
        new LedgerRow.NewTicket(
            requester,
            ticket.binding(),
            attempt,
            clientKey(),
            share.ticketRequest().pem(),
            ticket.pem()));
    return ticket;
  }

  /** A new key with its ticket's row, and no decision yet. */
  public Prover.Result key(String requester) {
    Prover.Pending share = share();
    return share.finish(ticket(requester, share, 1));
  }

  public Enrolled allow(String requester, Prover.Result key) {
    Report report = TestCa.verifier().at(now).verify(key.request());
    return new Enrolled(
        requester, decide(requester, key.request(), report, report, Optional.empty()), key);
  }

  public Enrolled renew(String requester, Enrolled first) {
    byte[] request = TestCa.plainRequest(first.key.keyPair());
    Report report = TestCa.verifier().at(now).verify(request);
    return new Enrolled(
        requester,
        decide(requester, request, report, first.key.report(), Optional.of(first.seq)),
        first.key);
  }

  public long decide(
      String requester, byte[] request, Report report, Report origin, Optional<Long> first) {
    return add(
        new Decision(
            route,
            requester,
            "allowed",
            "",
            false,
            first,
            origin.receipt().map(Receipt::encoded).map(Bytes::of),
            policy,
            client.map(shown -> shown.encoded().sha256().hex()),
            clientKey(),
            List.of(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Decision.Facts.of(report),
            Optional.of(Bytes.of(request)),
            Optional.empty()));
  }

  public long allowWithoutProof(
      String requester,
      byte[] request,
      WithoutProof claim,
      boolean flagged,
      Decision.KeyFinding... findings) {
    return add(
        new Decision(
            route,
            requester,
            "allowed",
            "",
            flagged,
            Optional.empty(),
            Optional.empty(),
            policy,
            client.map(shown -> shown.encoded().sha256().hex()),
            clientKey(),
            List.of(findings),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Decision.Facts.of(TestCa.verifier().at(now).verify(request)),
            Optional.of(Bytes.of(request)),
            Optional.of(claim)));
  }

  public Certificate issue(Enrolled enrolled) {
    return issue(enrolled.seq, TestCa.certificatePem(enrolled.key));
  }

  public Certificate issue(long enrollment, String pem) {
    Certificate certificate = certificate(pem);
    add(
        new LedgerRow.Issued(
            enrollment, "built-in", certificate.serialHex(), certificate.encoded(), List.of()));
    return certificate;
  }

  /** Another CA's certificate for the key, which begins now. No row has it. */
  public Certificate outside(Enrolled enrolled, String subject, Extension... more) {
    return certificate(
        TestCa.outsideCertificatePem(enrolled.key.keyPair().getPublic(), subject, now, more));
  }

  public Certificate handBack(Enrolled enrolled, Certificate certificate) {
    add(
        new LedgerRow.Issued(
            enrolled.seq,
            LedgerRow.Issued.HANDED_BACK,
            certificate.serialHex(),
            certificate.encoded(),
            List.of(),
            Optional.of(enrolled.requester)));
    return certificate;
  }

  public void revokeLost(Certificate certificate) {
    add(
        new LedgerAction.RevokeLost(
            "(restore)", "built-in", Optional.empty(), certificate.encoded(), "superseded", now));
  }

  /** A code with one use, its ticket and its decision. */
  public Enrolled enroll(String requester) {
    code(requester, 1);
    return allow(requester, key(requester));
  }

  public static Certificate certificate(String pem) {
    return FormatException.asInput(() -> Certificate.readAll(Bytes.utf8(pem).toArray())).get(0);
  }

  private Optional<String> clientKey() {
    return client.map(shown -> shown.key().hash().hex());
  }
}
