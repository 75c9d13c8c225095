package org.kegver.web.internal.issuer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.kegver.sibling.base.FormatException.require;

import java.io.IOException;
import java.net.URLEncoder;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.kegver.evidence.sibling.ledger.Profile;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.KeyAndChain;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.issuer.EjbcaOrders.Progress;
import org.kegver.web.internal.issuer.EjbcaRest.Calls;
import org.kegver.web.internal.issuer.EjbcaRest.Reply;
import org.springframework.core.annotation.Order;

/**
 * Issues through the REST API of an unmodified EJBCA. Each call to that API issues a new
 * certificate, so a retry first searches for one that an earlier try may have got.
 */
final class Ejbca implements OutsideIssuer {
  private static final String CA_FILE = "ejbca-ca.pem";
  private static final String CERTIFICATES = "/v1/certificate/";
  private static final Pattern APPROVAL = Pattern.compile("/(-?\\d{1,10})/finalize$");
  private static final Set<Integer> REFUSALS = Set.of(400, 404, 409, 422);
  private static final int MAX_SEARCHED = 2000;
  private static final Duration APPROVAL_POLL = Duration.ofMinutes(1);
  private static final Duration BOOKKEEPING = Duration.ofSeconds(10);

  /** pkcs10enroll also answers 400 for an offline CA, and only these messages identify it. */
  private static final Pattern OFFLINE =
      Pattern.compile(
          "CA token is offline|Signing CA .* is not active|The keys in the crypto token .* could not be accessed");

  private final EjbcaSettings settings;
  private final EjbcaOrders orders;
  private final Clock clock;
  private final EjbcaRest rest;
  private final KeyAndChain identity;
  private final List<X509Certificate> clientCas;
  private final List<Certificate> cas;

  Ejbca(EjbcaSettings settings, DataFolder folder, EjbcaOrders orders, Clock clock) {
    settings.requireComplete();
    this.settings = settings;
    this.orders = orders;
    this.clock = clock;
    this.identity = KeyAndChain.read(folder, "ejbca-client");
    this.rest = new EjbcaRest(settings, identity, folder.read("ejbca-tls.pem", Pki::certificates));
    this.clientCas = folder.read(CA_FILE, Pki::certificates);
    this.cas = folder.read(CA_FILE, Certificate::readAll);
  }

  @Override
  public String name() {
    return "ejbca";
  }

  @Override
  public List<X509Certificate> clientCas() {
    return clientCas;
  }

  @Override
  public List<X509Certificate> credential() {
    return identity.chain();
  }

  @Override
  public Duration longestAnswer() {
    return settings.timeout().plus(BOOKKEEPING);
  }

  @Override
  public Answer issue(Order order) {
    Calls calls = rest.begin();
    try {
      Progress progress = orders.get(order.enrollment());
      Optional<Certificate> earlier =
          order.again()
              ? new EjbcaSearch(calls, orders, order, username(order.request()))
                  .find(clock.instant())
              : Optional.empty();
      if (earlier.isPresent()) {
        return deliver(calls, order, earlier.orElseThrow());
      }
      if (progress
          .unansweredSince()
          .filter(sent -> clock.instant().isBefore(sent.plus(settings.settle())))
          .isPresent()) {
        return new Unavailable("EJBCA may still be at work on an earlier try.");
      }
      OutsideCertificateCheck.checkRequest(order.request());
      return ask(calls, order, progress.approval());
    } catch (FormatException e) {
      orders.set(order.enrollment(), Progress.NONE);
      return new Refused("The request was not sent to EJBCA: " + e.getMessage() + ".");
    } catch (IOException e) {
      return new Unavailable(Text.sentence(String.valueOf(e.getMessage())));
    }
  }

  @Override
  public void revoke(Certificate certificate, RevocationReason reason) throws IOException {
    revoke(rest.begin(), certificate, reason);
  }

  private static void revoke(Calls calls, Certificate certificate, RevocationReason reason)
      throws IOException {
    String path =
        CERTIFICATES
            + URLEncoder.encode(caName(certificate.issuer()), UTF_8).replace("+", "%20")
            + "/"
            + certificate.serial().toString(16);
    Reply reply = calls.send("PUT", path + "/revoke?reason=" + ejbcaName(reason), Optional.empty());
    // EJBCA answers 409 if it is already revoked, but also for other errors, so check.
    Reply state =
        reply.status() == 409
            ? calls.send("GET", path + "/revocationstatus", Optional.empty())
            : reply;
    if (!state.isSuccess()
        || !state.body().path("revoked").asBoolean(false)
        || state.text("revocation_reason").equals("CERTIFICATE_HOLD")) {
      throw new IOException("EJBCA has not revoked: " + reply.describe());
    }
  }

  /** EJBCA's RevocationReasons uses RFC 5280's names in upper case, except for one plural. */
  private static String ejbcaName(RevocationReason reason) {
    return reason == RevocationReason.PRIVILEGE_WITHDRAWN ? "PRIVILEGES_WITHDRAWN" : reason.name();
  }

  /**
   * The name by which EJBCA finds a CA. EJBCA formats issuers with X509Principal, whose keywords,
   * escapes and order differ from RFC 4514 (see X509CertificateUtility in EJBCA 8.2).
   */
  @SuppressWarnings("deprecation")
  static String caName(DistinguishedName issuer) throws IOException {
    return new org.bouncycastle.jce.X509Principal(issuer.encoded().toArray()).toString();
  }

  /** Sends the request, or asks for its certificate once it has been put up for approval. */
  private Answer ask(Calls calls, Order order, Optional<Long> approval) throws IOException {
    Progress answered = new Progress(Optional.empty(), approval);
    orders.set(order.enrollment(), new Progress(Optional.of(clock.instant()), approval));
    Reply reply;
    try {
      reply =
          calls.send(
              "POST",
              CERTIFICATES + approval.map(id -> id + "/finalize").orElse("pkcs10enroll"),
              Optional.of(
                  (approval.isPresent() ? new Json().put("response_format", "DER") : form(order))
                      .put("password", password(order))));
    } catch (EjbcaRest.NotSent e) {
      orders.set(order.enrollment(), answered);
      throw e;
    }
    if (reply.isSuccess()) {
      return deliver(calls, order, EjbcaRest.certificate(reply.body().path("certificate")));
    }
    if (reply.status() == 202) {
      orders.set(
          order.enrollment(), new Progress(Optional.empty(), approval.or(() -> approval(reply))));
      return new Pending("The request waits for an approval in EJBCA.", APPROVAL_POLL);
    }
    if (reply.isOwnError()
        && REFUSALS.contains(reply.status())
        && !saysOffline(reply.text("error_message"))) {
      orders.set(order.enrollment(), Progress.NONE);
      return new Refused("EJBCA refused: " + reply.describe() + ".");
    }
    // After a proxy's 5xx, EJBCA may still be working, so the call stays marked as unanswered.
    if (reply.isOwnError() || reply.status() < 500) {
      orders.set(order.enrollment(), answered);
    }
    throw new IOException("EJBCA did not issue: " + reply.describe());
  }

  /** Searches only the start, as the pattern is quadratic and a message can quote a sender. */
  private static boolean saysOffline(String message) {
    return OFFLINE.matcher(message).region(0, Math.min(message.length(), MAX_SEARCHED)).find();
  }

  private Json form(Order order) {
    return new Json()
        .put("certificate_request", FileKind.REQUEST.pem(order.request().encoded()))
        .put("certificate_authority_name", settings.caName())
        .put(
            "certificate_profile_name",
            order
                .profile()
                .flatMap(Profile::certificateProfile)
                .orElse(settings.certificateProfile()))
        .put(
            "end_entity_profile_name",
            order.profile().flatMap(Profile::endEntityProfile).orElse(settings.endEntityProfile()))
        .put("username", username(order.request()))
        // EJBCA fetches the chain after it has issued, and a failure there looks like a refusal.
        .put("include_chain", false);
  }

  private Answer deliver(Calls calls, Order order, Certificate certificate) {
    orders.set(order.enrollment(), Progress.NONE);
    String unusable = "EJBCA's certificate " + certificate.serialHex() + " cannot be used: ";
    if (!order.isFor(certificate)) {
      // It may be someone else's, so it is not revoked.
      return new Refused(unusable + "it is for another key.");
    }
    try {
      OutsideCertificateCheck.check(certificate, order.request());
      List<Bytes> chain =
          OutsideCertificateCheck.chain(certificate, cas).stream()
              .map(Certificate::encoded)
              .toList();
      require(!chain.isEmpty(), "no CA of " + CA_FILE + " has signed it");
      return new Issued(certificate.encoded(), chain);
    } catch (FormatException e) {
      return new Refused(unusable + e.getMessage() + ". " + withdraw(calls, certificate));
    }
  }

  private static String withdraw(Calls calls, Certificate certificate) {
    try {
      revoke(calls, certificate, RevocationReason.CESSATION_OF_OPERATION);
      return "It has been revoked.";
    } catch (IOException e) {
      return "An administrator must revoke it, since " + e.getMessage() + ".";
    }
  }

  /**
   * The end entity's name. By default EJBCA allows one end entity per subject, so this hashes the
   * subject (in any order, as EJBCA sorts it) and not the requester, which changes with each code.
   */
  private static String username(Request request) {
    List<String> subject =
        request.subject().attributes().stream().map(DistinguishedName.Attribute::text).toList();
    String text =
        (subject.isEmpty() ? AltName.describe(request.names()) : subject)
            .stream().distinct().sorted().collect(Collectors.joining("\n"));
    return "kegver-" + Bytes.utf8(text).sha256().slice(0, 16).hex();
  }

  /** The end entity's one-time password: the same on each try and instance, and stored nowhere. */
  private String password(Order order) {
    Bytes secret = Bytes.of(identity.key().getEncoded()).sha256();
    Bytes purpose = Bytes.utf8("EJBCA end entity " + order.enrollment());
    return Bytes.concat(List.of(purpose, order.request().key().hash(), secret))
        .sha256()
        .slice(0, 20)
        .hex();
  }

  /** Takes only the number from the link, so that an answer cannot redirect the service. */
  private static Optional<Long> approval(Reply reply) {
    return APPROVAL
        .matcher(reply.text("link"))
        .results()
        .findFirst()
        .map(match -> Long.valueOf(match.group(1)));
  }
}
