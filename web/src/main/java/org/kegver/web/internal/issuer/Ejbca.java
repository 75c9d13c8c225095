package org.kegver.web.internal.issuer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.kegver.sibling.base.FormatException.require;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.kegver.evidence.sibling.ledger.Profile;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.KeyAndChain;
import org.kegver.web.internal.issuer.CaHttp.Calls;
import org.kegver.web.internal.issuer.CaHttp.Reply;
import tools.jackson.databind.JsonNode;

/** Issues through the REST API of an unmodified EJBCA. */
final class Ejbca extends OutsideIssuer {
  private static final String CERTIFICATES = "/v1/certificate/";
  private static final Pattern APPROVAL = Pattern.compile("/(-?\\d{1,10})/finalize$");
  private static final Set<Integer> REFUSALS = Set.of(400, 404, 409, 422);
  private static final int MAX_SEARCHED = 2000;

  /** pkcs10enroll also answers 400 for an offline CA, and only these messages identify it. */
  private static final Pattern OFFLINE =
      Pattern.compile(
          "CA token is offline|Signing CA .* is not active|The keys in the crypto token .* could not be accessed");

  private final EjbcaSettings settings;
  private final OutsideOrders orders;
  private final Clock clock;
  private final String api;
  private final KeyAndChain identity;

  Ejbca(EjbcaSettings settings, DataFolder folder, OutsideOrders orders, Clock clock) {
    this(settings, identity(settings, folder), folder, orders, clock);
  }

  private Ejbca(
      EjbcaSettings settings,
      KeyAndChain identity,
      DataFolder folder,
      OutsideOrders orders,
      Clock clock) {
    super(
        settings,
        new CaHttp(settings, folder, Optional.of(identity), Ejbca::message),
        folder,
        orders,
        clock);
    this.settings = settings;
    this.orders = orders;
    this.clock = clock;
    this.api = settings.api();
    this.identity = identity;
  }

  private static KeyAndChain identity(EjbcaSettings settings, DataFolder folder) {
    settings.requireComplete();
    return KeyAndChain.read(folder, "ejbca-client");
  }

  @Override
  public List<X509Certificate> credential() {
    return identity.chain();
  }

  @Override
  Optional<Certificate> search(Calls calls, Order order) throws IOException {
    return new EjbcaSearch(calls, api, orders, order, username(order.request()))
        .find(clock.instant());
  }

  @Override
  void revoke(Calls calls, Certificate certificate, RevocationReason reason) throws IOException {
    String path =
        CERTIFICATES
            + URLEncoder.encode(caName(certificate.issuer()), UTF_8).replace("+", "%20")
            + "/"
            + certificate.serial().toString(16);
    Reply reply =
        send(calls, "PUT", path + "/revoke?reason=" + ejbcaName(reason), Optional.empty());
    // EJBCA answers 409 if it is already revoked, but also for other errors, so check.
    Reply state =
        reply.status() == 409
            ? send(calls, "GET", path + "/revocationstatus", Optional.empty())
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
  @Override
  Outcome sign(Calls calls, Order order, Optional<Long> approval) throws IOException {
    Reply reply =
        send(
            calls,
            "POST",
            CERTIFICATES + approval.map(id -> id + "/finalize").orElse("pkcs10enroll"),
            Optional.of(
                (approval.isPresent() ? new Json().put("response_format", "DER") : form(order))
                    .put("password", password(order))));
    if (reply.isSuccess()) {
      return new Made(certificate(reply.body().path("certificate")));
    }
    if (reply.status() == 202) {
      return new AwaitsApproval(approval(reply));
    }
    boolean isOwnError = reply.body().has("error_code");
    if (isOwnError
        && REFUSALS.contains(reply.status())
        && !saysOffline(reply.text("error_message"))) {
      return new Denied(reply);
    }
    // After a proxy's 5xx, EJBCA may still be working.
    String failure = "EJBCA did not issue: " + reply.describe();
    throw isOwnError || reply.status() < 500
        ? new CaHttp.DefiniteFailure(failure)
        : new IOException(failure);
  }

  /** The field is base64 of DER after an enrollment, but is base64-encoded twice in a search. */
  static Certificate certificate(JsonNode field) throws IOException {
    try {
      require(field.isString(), "it is missing");
      return Certificate.readAll(Base64.getMimeDecoder().decode(field.stringValue())).get(0);
    } catch (FormatException | IllegalArgumentException e) {
      throw new IOException("EJBCA's answer holds no readable certificate", e);
    }
  }

  private Reply send(Calls calls, String method, String path, Optional<Json> body)
      throws IOException {
    return calls.send(method, URI.create(api + path), Map.of(), body);
  }

  private static String message(JsonNode body) {
    return CaHttp.text(body, "error_message") + CaHttp.text(body, "info_message");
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
