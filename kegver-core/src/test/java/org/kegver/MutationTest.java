package org.kegver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.FileKind;

@net.jqwik.api.Tag("slow")
class MutationTest {
  private static final String SEED = "2002";
  private static final Bytes CERTIFICATE =
      Edits.der(TestCa.certificatePem(TestCa.offline(KeyType.EC_P256)));
  private static final Bytes PARAMETERS = Edits.der(TestCa.paramsPem());

  enum Kind {
    OVERWRITE,
    INSERT,
    DELETE,
    CUT
  }

  record Mutation(Kind kind, int position, byte value) {
    Bytes apply(Bytes bytes) {
      if (bytes.isEmpty()) {
        return bytes;
      }
      int at = position % bytes.length();
      Bytes head = bytes.slice(0, at);
      Bytes one = Bytes.of(new byte[] {value});
      return switch (kind) {
        case OVERWRITE -> Bytes.concat(List.of(head, one, bytes.slice(at + 1, bytes.length())));
        case INSERT -> Bytes.concat(List.of(head, one, bytes.slice(at, bytes.length())));
        case DELETE -> Bytes.concat(List.of(head, bytes.slice(at + 1, bytes.length())));
        case CUT -> head;
      };
    }
  }

  /** Uniform, where jqwik's own integers favour the small. */
  @Provide
  Arbitrary<Integer> positions() {
    return Arbitraries.randomValue(random -> random.nextInt(Integer.MAX_VALUE));
  }

  /** Mostly overwrites, since those keep the lengths and so get past the outer parser. */
  @Provide
  Arbitrary<List<Mutation>> mutations() {
    Arbitrary<Kind> kinds =
        Arbitraries.integers()
            .between(0, 5)
            .flatMap(n -> n == 5 ? Arbitraries.of(Kind.class) : Arbitraries.just(Kind.OVERWRITE));
    return Combinators.combine(kinds, positions(), Arbitraries.bytes())
        .as(Mutation::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(3);
  }

  @Property(seed = SEED, tries = 400)
  void changedByteOfAnEcTranscriptIsNeverOk(
      @ForAll boolean online,
      @ForAll("positions") int position,
      @ForAll @IntRange(min = 1, max = 255) int mask) {
    Forger forger = online ? Forger.EC_ONLINE : Forger.EC;
    assertNotOk(forger, position % forger.transcript().length(), mask);
  }

  /** The roots are four fifths of the bytes, so most tries keep to what comes before them. */
  @Property(seed = SEED, tries = 120)
  void changedByteOfAnRsaTranscriptIsNeverOk(
      @ForAll boolean online,
      @ForAll("spans") int span,
      @ForAll("positions") int position,
      @ForAll @IntRange(min = 1, max = 255) int mask) {
    Forger forger = online ? Forger.RSA_ONLINE : Forger.RSA;
    assertNotOk(forger, position % Math.min(span, forger.transcript().length()), mask);
  }

  @Provide
  Arbitrary<Integer> spans() {
    return Arbitraries.of(300, 4000, Integer.MAX_VALUE);
  }

  @Property(seed = SEED, tries = 500)
  void mutatedRequestGetsAReport(@ForAll("mutations") List<Mutation> mutations) {
    Bytes request = Forger.EC_ONLINE.request();

    assertPrintable(TestCa.verifier().verify(mutate(request, mutations)));
    assertPrintable(
        TestCa.verifier().verify(mutate(Bytes.utf8(FileKind.REQUEST.pem(request)), mutations)));
    assertPrintable(
        TestCa.verifier().verify(mutate(Edits.der(Vectors.file("plain.csr")), mutations)));
    assertPrintable(
        Forger.EC_ONLINE.verifyInfo(Bytes.of(mutate(Forger.EC_ONLINE.info(), mutations))));
  }

  @Property(seed = SEED, tries = 300)
  void mutatedCertificateGetsAReportOrIsRefused(@ForAll("mutations") List<Mutation> mutations) {
    byte[] file = mutate(CERTIFICATE, mutations);

    returnsOrRefuses(() -> Receipt.ofCertificate(file));
    returnsOrRefuses(
        () ->
            assertPrintable(
                TestCa.verifier().withIssuers(file).audit(Forger.EC.request().toArray(), file)));
    returnsOrRefuses(
        () -> assertPrintable(TestCa.verifier().audit(Forger.EC.request().toArray(), file)));
  }

  @Property(seed = SEED, tries = 300)
  void mutatedParametersAreReadOrRefused(
      @ForAll("spans") int span, @ForAll("mutations") List<Mutation> mutations) {
    int cut = Math.min(span, PARAMETERS.length());
    Bytes head = Bytes.of(mutate(PARAMETERS.slice(0, cut), mutations));

    returnsOrRefuses(
        () ->
            Parameters.read(
                Bytes.concat(List.of(head, PARAMETERS.slice(cut, PARAMETERS.length()))).toArray()));
  }

  @Property(seed = SEED, tries = 200)
  void mutatedFilesOfTheOnlineModeAreUsedOrRefused(@ForAll("mutations") List<Mutation> mutations) {
    Prover prover = TestCa.prover(KeyType.EC_P256);
    Prover.Pending pending = prover.commit();
    Ticket.Request request = pending.ticketRequest();
    Ticket ticket = TestCa.ticket(request, Vectors.TIME, 1);
    String state = prover.commit().save(null);

    returnsOrRefuses(() -> pending.finish(Ticket.read(mutate(Edits.der(ticket.pem()), mutations))));
    returnsOrRefuses(
        () ->
            prover.resume(mutate(Edits.der(state), mutations), null, seed -> true).finish(ticket));
    returnsOrRefuses(
        () ->
            Ticket.Issuer.of(
                TestCa.parameters(), mutate(Edits.der(TestCa.ticketKeyPem()), mutations)));
    returnsOrRefuses(
        () -> {
          Ticket.Request read = Ticket.Request.read(mutate(Edits.der(request.pem()), mutations));
          assertPrintable(read.subject() + read.names());
          TestCa.ticket(read, Vectors.TIME, 1);
        });
  }

  private static void assertNotOk(Forger forger, int index, int mask) {
    Report report = forger.verifyTranscript(Edits.xor(forger.transcript(), index, mask));

    assertThat(report.verdict()).isNotIn(Verdict.OK, Verdict.BAD_REQUEST_SIGNATURE);
  }

  private static byte[] mutate(Bytes original, List<Mutation> mutations) {
    Bytes bytes = original;
    for (Mutation mutation : mutations) {
      bytes = mutation.apply(bytes);
    }
    return bytes.toArray();
  }

  private static void returnsOrRefuses(Runnable call) {
    try {
      call.run();
    } catch (InputException refused) {
      assertPrintable(refused.getMessage());
    }
  }

  private static void assertPrintable(Report report) {
    assertPrintable(report.reason() + report.subject() + report.names());
  }

  private static void assertPrintable(String text) {
    assertThat(Text.printable(text)).isEqualTo(text);
  }
}
