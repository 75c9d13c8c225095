package org.kegver.web.internal.issuer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.Profile;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.issuer.CaHttp.Calls;
import org.kegver.web.internal.issuer.CaHttp.DefiniteFailure;
import org.kegver.web.internal.issuer.CaHttp.Reply;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.web.util.UriUtils;
import tools.jackson.databind.JsonNode;

/** Issues through the PKI engine of Vault or OpenBao. */
final class Vault extends OutsideIssuer {
  /** The most certificates that one search reads. */
  static final int MAX_READ = 100;

  private static final Logger LOG = LoggerFactory.getLogger(Vault.class);

  private final VaultSettings settings;
  private final VaultSession session;
  private final OutsideOrders orders;
  private final Clock clock;

  Vault(VaultSettings settings, DataFolder folder, OutsideOrders orders, Clock clock) {
    super(settings, http(settings, folder), folder, orders, clock);
    this.settings = settings;
    this.session = new VaultSession(settings, folder);
    this.orders = orders;
    this.clock = clock;
  }

  private static CaHttp http(VaultSettings settings, DataFolder folder) {
    settings.requireComplete();
    return new CaHttp(
        settings,
        folder,
        Optional.empty(),
        body -> String.join("; ", strings(body.path("errors"))));
  }

  @Override
  Outcome sign(Calls calls, Order order, Optional<Long> approval) throws IOException {
    String role = order.profile().flatMap(Profile::vaultRole).orElse(settings.role());
    Json form =
        new Json()
            .put("csr", FileKind.REQUEST.pem(order.request().encoded()))
            .put("exclude_cn_from_sans", !impliesDnsName(order.request()));
    Reply reply = post(calls, "sign/" + UriUtils.encodePathSegment(role, UTF_8), form);
    if (reply.isSuccess()) {
      return new Made(certificate(reply));
    }
    boolean isOwnError = reply.body().path("errors").isArray();
    if (isOwnError && reply.status() == 400) {
      return new Denied(reply);
    }
    // Vault's 503 says that it is sealed or has no active node. Another 5xx may come from a proxy
    // or from a standby that forwarded the call, while the active node is still at work.
    String failure = "Vault did not issue: " + reply.describe();
    throw reply.status() < 500 || (isOwnError && reply.status() == 503)
        ? new DefiniteFailure(failure)
        : new IOException(failure);
  }

  /**
   * Vault cannot search by key. It lists serial numbers, and this reads those that the ledger
   * lacks, which are few in an engine that only the service uses.
   */
  @Override
  Optional<Certificate> search(Calls calls, Order order) throws IOException {
    Reply list;
    try {
      list = get(calls, "certs?list=true");
    } catch (CaHttp.TooLarge e) {
      return giveUp(order);
    }
    Map<String, String> bySerial = new HashMap<>();
    for (String key : strings(list.body().at("/data/keys"))) {
      Certificate.parseSerial(key.replace('-', ':'))
          .ifPresent(serial -> bySerial.put(Certificate.serialHex(serial), key));
    }
    bySerial.keySet().removeAll(orders.serialsOfOthers(bySerial.keySet(), order.enrollment()));
    if (bySerial.size() > MAX_READ) {
      return giveUp(order);
    }
    for (String key : bySerial.values()) {
      Reply stored = get(calls, "cert/" + UriUtils.encodePathSegment(key, UTF_8));
      if (stored.isSuccess() && !isRevoked(stored)) {
        Optional<Certificate> found =
            FormatException.orEmpty(() -> fitting(read(stored), order)).flatMap(one -> one);
        if (found.isPresent()) {
          return found;
        }
      }
    }
    return Optional.empty();
  }

  /**
   * Sends the whole certificate, which Vault lacks if the role has no_store. It takes no reason.
   */
  @Override
  void revoke(Calls calls, Certificate certificate, RevocationReason reason) throws IOException {
    Json form = new Json().put("certificate", FileKind.CERTIFICATE.pem(certificate.encoded()));
    Reply reply = post(calls, "revoke", form);
    // For an expired certificate, Vault does nothing and answers 200.
    if (!reply.isSuccess() || (!isRevoked(reply) && !isExpired(certificate))) {
      throw new IOException("Vault has not revoked: " + reply.describe());
    }
  }

  /** Vault would copy any common name into the SANs. The built-in CA does so only in this case. */
  private static boolean impliesDnsName(Request request) {
    return request.names().isEmpty()
        && Names.of(request).withImpliedName().altNames().stream()
            .anyMatch(name -> name.kind() == AltName.Kind.DNS);
  }

  /**
   * A certificate with other names is passed over, as the key's owner may have got it elsewhere.
   */
  private Optional<Certificate> fitting(Certificate certificate, Order order)
      throws FormatException {
    OutsideCertificateCheck.check(certificate, order.request());
    boolean hasAllNames = Names.of(certificate).firstMissing(Names.of(order.request())).isEmpty();
    return Optional.of(certificate)
        .filter(one -> order.isFor(one) && hasAllNames && !isExpired(one));
  }

  private static Optional<Certificate> giveUp(Order order) {
    LOG.atWarn()
        .addKeyValue("enrollment", order.enrollment())
        .addKeyValue("keyHash", order.request().key().hash().hex())
        .log("Vault has too many certificates to search, and may keep an unrecorded one");
    return Optional.empty();
  }

  private Reply post(Calls calls, String path, Json form) throws IOException {
    return session.send(calls, "POST", settings.mount() + "/" + path, Optional.of(form));
  }

  /** Vault answers 404 for an empty list, and for a certificate that was just tidied away. */
  private Reply get(Calls calls, String path) throws IOException {
    Reply reply = session.send(calls, "GET", settings.mount() + "/" + path, Optional.empty());
    boolean answered =
        reply.isSuccess()
            ? reply.body().path("data").isObject()
            : reply.status() == 404
                && reply.body().path("errors").isArray()
                && reply.message().isEmpty();
    if (!answered) {
      throw new IOException("Vault's search for an earlier try failed: " + reply.describe());
    }
    return reply;
  }

  private boolean isExpired(Certificate certificate) {
    return certificate.notAfter().isBefore(clock.instant());
  }

  private static boolean isRevoked(Reply reply) {
    return reply.body().at("/data/revocation_time").asLong(0) > 0;
  }

  private static Certificate certificate(Reply reply) throws IOException {
    return FormatException.orEmpty(() -> read(reply))
        .orElseThrow(() -> new IOException("Vault's answer holds no readable certificate"));
  }

  private static Certificate read(Reply reply) throws FormatException {
    return Certificate.readAll(reply.text("data/certificate").getBytes(UTF_8)).get(0);
  }

  private static List<String> strings(JsonNode array) {
    return array.valueStream().filter(JsonNode::isString).map(JsonNode::stringValue).toList();
  }
}
