package org.kegver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.Expect.assertVerdict;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.oid;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.security.KeyPair;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.SigningKey;

class VerdictOrderTest {
  private static final Forger FORGER = Forger.RSA_ONLINE;
  private static final KeyPair SMALL_KEY = Seeded.keyPair("RSA", 1024, "a small key");

  @Test
  void stepsAreThoseOfSection8() {
    assertThat(Arrays.stream(Step.values()).map(step -> step.verdict.code()))
        .containsExactly(
            "malformed-request",
            "bad-request-signature",
            "malformed-transcript",
            "no-transcript",
            "unsupported-version",
            "malformed-transcript",
            "unknown-parameters",
            "parameters-not-valid",
            "unsupported-key",
            "context-mismatch",
            "ticket-required",
            "bad-ticket",
            "ticket-not-current",
            "bad-proof",
            "bad-blum-proof",
            "key-not-allowed",
            "too-many-attempts",
            "certificate-mismatch",
            "issuer-not-checked",
            "not-witnessed");
  }

  @Test
  void withoutAFaultEveryCheckPasses() {
    assertThat(verify(Set.of()).checks())
        .allMatch(check -> check.outcome() == Report.Outcome.PASSED);
  }

  @ParameterizedTest
  @EnumSource
  void faultWinsOverAllLaterOnes(Step first) {
    Report report = verify(EnumSet.range(first, Step.WITNESS));
    List<Report.Outcome> outcomes = report.checks().stream().map(Report.Check::outcome).toList();

    assertVerdict(report, first.verdict);
    assertThat(outcomes.subList(0, first.ordinal())).allMatch(Report.Outcome.PASSED::equals);
    assertThat(outcomes.get(first.ordinal())).isEqualTo(Report.Outcome.FAILED);
    assertThat(outcomes.subList(first.ordinal() + 1, outcomes.size()))
        .allMatch(Report.Outcome.NOT_REACHED::equals);
  }

  private static Report verify(Set<Step> faults) {
    SigningKey key = faults.contains(Step.KEY_TYPE) ? Forger.keyOf(SMALL_KEY) : FORGER.key();
    Bytes request = key.sign(Edits.replace(info(faults), "2", key.publicKeyInfo()));
    Instant time =
        Vectors.TIME.plus(Duration.ofDays(faults.contains(Step.TICKET_CURRENT) ? 31 : 0));
    Policy policy =
        Policy.DEFAULT
            .withRequireTicket(true)
            .withKeyTypes(
                Set.of(faults.contains(Step.KEY_ALLOWED) ? KeyType.EC_P256 : KeyType.RSA_2048))
            .withMaxAttempt(faults.contains(Step.ATTEMPTS) ? 1 : Forger.ATTEMPT);
    KeyPair certified = (faults.contains(Step.CERTIFICATE) ? Forger.EC : FORGER).key().pair();
    Verifier verifier =
        Verifier.of(
                faults.contains(Step.PARAMETERS_KNOWN) ? Vectors.parameters() : TestCa.parameters())
            .withPolicy(policy)
            .withWitnesses(
                (faults.contains(Step.WITNESS) ? TestParty.IMPOSTOR : TestParty.WITNESS).pem(),
                TestParty.WITNESS.asWitnessOf(TestParty.CA).encoded().toArray())
            .at(faults.contains(Step.PARAMETERS_VALID) ? Instant.EPOCH : time);
    return (faults.contains(Step.ISSUER_GIVEN)
            ? verifier
            : verifier.withIssuers(TestCa.caCertificatePem().getBytes(UTF_8)))
        .audit(
            (faults.contains(Step.REQUEST_SIGNATURE) ? Edits.flipLastBit(request) : request)
                .toArray(),
            TestCa.certificatePem(certified.getPublic()).getBytes(UTF_8));
  }

  /** The later faults go in first, as an earlier one may remove the field that they change. */
  private static Bytes info(Set<Step> faults) {
    Bytes info = FORGER.info();
    for (Step fault : faults.stream().sorted(Collections.reverseOrder()).toList()) {
      info =
          switch (fault) {
            case REQUEST -> Edits.replace(info, "0", integer(1));
            case ATTESTATION -> Edits.append(info, Forger.BUNDLE, sequence());
            case TRANSCRIPT_PRESENT -> Edits.replace(info, Forger.BUNDLE + ".0.0.0", oid("2.999"));
            case VERSION -> Edits.replace(info, Forger.TRANSCRIPT + ".0", integer(2));
            case TRANSCRIPT_FORM -> Edits.append(info, Forger.TRANSCRIPT, integer(0));
            case CONTEXT -> Edits.replace(info, "1", sequence());
            case TICKET_PRESENT -> Edits.remove(info, Forger.TRANSCRIPT + ".3");
            case TICKET -> Edits.change(info, Forger.TRANSCRIPT + ".3.0.1", Edits::flipLastBit);
            case PROOF -> Edits.change(info, Forger.TRANSCRIPT + ".4.0.1.2", Edits::flipLastBit);
            case BLUM_PROOF ->
                Edits.change(info, Forger.TRANSCRIPT + ".4.0.2.0", Edits::flipLastBit);
            default -> info;
          };
    }
    return info;
  }
}
