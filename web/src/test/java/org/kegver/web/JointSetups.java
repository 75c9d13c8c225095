package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.KeyPair;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.kegver.Parameters;
import org.kegver.Seeded;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.setup.SetupStatement;
import org.kegver.sibling.setup.SetupStatement.Role;
import org.kegver.web.internal.data.Pki;

/** The files of a joint setup, with ordinary parameters, which the service cannot tell apart. */
public final class JointSetups {
  static final String ROUTE = "/api/v1/admin/parameters/joint";
  static final String WITNESS = "Auditor <b>";

  private static final Map<Map.Entry<Integer, Integer>, Result> MADE = new ConcurrentHashMap<>();
  private static final Map<String, Certificate> PARTIES = new ConcurrentHashMap<>();

  /** Each part but the first is in PEM. */
  public record Result(Parameters parameters, String ticketKey, String ofCa, String ofWitness) {
    static Result of(Parameters parameters, String ticketKey) {
      return new Result(
          parameters,
          ticketKey,
          statement(parameters, Role.CA, WITNESS),
          statement(parameters, Role.WITNESS, WITNESS));
    }

    public String fingerprint() {
      return parameters.fingerprint();
    }

    String all() {
      return parameters.pem() + ticketKey + ofCa + ofWitness;
    }

    Reply installIn(TestService service) {
      return service.admin().post(ROUTE, all());
    }
  }

  private JointSetups() {}

  /** A set that begins in this many days. Tests that ask for the same days share it. */
  public static Result valid(int fromDay, int days) {
    return MADE.computeIfAbsent(
        Map.entry(fromDay, days),
        key -> {
          Parameters.Created created =
              Parameters.setup("Joint")
                  .groupBits(2048)
                  .days(days)
                  .clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(fromDay)))
                  .random(new KnownPrimes())
                  .run();
          return Result.of(created.parameters(), created.ticketKeyPem());
        });
  }

  static String statement(Parameters parameters, Role signer, String witness) {
    try {
      return SetupStatement.sign(
              parameters.fingerprint(),
              party("The CA"),
              party(witness),
              signer,
              Instant.now(),
              2,
              key(signer == Role.CA ? "The CA" : witness).getPrivate())
          .pem();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  static Certificate party(String name) throws Exception {
    if (!PARTIES.containsKey(name)) {
      String pem = Pki.pemOf(new OwnCa(name).key(key(name)).chain());
      PARTIES.putIfAbsent(name, Certificate.readAll(pem.getBytes(UTF_8)).get(0));
    }
    return PARTIES.get(name);
  }

  private static KeyPair key(String name) {
    return Seeded.keyPair("EC", 256, name);
  }
}
