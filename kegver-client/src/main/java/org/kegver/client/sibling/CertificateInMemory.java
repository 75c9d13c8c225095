package org.kegver.client.sibling;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;
import org.kegver.sibling.pkix.Request;

/** An application's certificate, which goes through the steps of a folder's and writes no file. */
final class CertificateInMemory implements KeptCertificate {
  private final Terms terms;
  private volatile ServiceAddress service;
  private CertifiedKey key;
  private String requester = "";

  /** An order that awaits its certificate. Sending it again spends no ticket. */
  private @Nullable CertificateOrder unfinished;

  CertificateInMemory(Terms terms) {
    this.terms = terms;
    this.service = terms.requiredService();
    HttpsCaller client = new HttpsCaller(terms.context(), service, terms.firstCredential());
    RequesterGrant grant = RequesterGrant.forCertificate(client);
    this.requester = grant.id();
    this.key = certify(client, newKey(client, grant, terms.choices(), KeyType.RSA_2048));
  }

  @Override
  public CertifiedKey current() {
    return key;
  }

  @Override
  public ServiceAddress address() {
    return service;
  }

  @Override
  public void renew(boolean force) {
    Certificate held = key.certificate();
    boolean due =
        force
            || unfinished != null
            || !terms.context().clock().instant().isBefore(terms.dueAt(held));
    Optional<CertificateStatus.Good> good = status(due);
    service =
        good.flatMap(CertificateStatus.Good::anchors).map(service::withAnchors).orElse(service);
    if (!due && good.flatMap(CertificateStatus.Good::renew).isEmpty()) {
      return;
    }
    HttpsCaller client = new HttpsCaller(terms.context(), service, credential());
    RequesterGrant grant = RequesterGrant.forCertificate(client);
    // A key stays with the requester that made it.
    boolean moved = terms.jwt().isPresent() && !grant.id().equals(requester);
    CertificateOrder order = unfinished;
    if (order == null || moved) {
      boolean keep =
          terms.keepKey() && !moved && good.filter(CertificateStatus.Good::newKey).isEmpty();
      List<String> names = terms.jwt().isPresent() ? grant.namesKeptFrom(held) : List.of();
      KeyType usual = KeyChoices.typeOf(held.key()).orElse(KeyType.RSA_2048);
      KeyChoices choices = new KeyChoices(null, null, names, null);
      order = keep ? sameKey() : newKey(client, grant, choices, usual);
    }
    unfinished = order;
    requester = grant.id();
    key = certify(client, order);
  }

  private Optional<CertificateStatus.Good> status(boolean due) {
    CertificateStatus status;
    try {
      status = CertificateStatus.ask(terms.context(), service, key.certificate());
    } catch (ServiceException.Failed e) {
      if (!due) {
        throw e;
      }
      // A failed status call must not block a due renewal. A wider fault will recur there.
      return Optional.empty();
    }
    if (status instanceof CertificateStatus.Revoked revoked) {
      throw new ServiceException.Refused(
          "the certificate " + revoked.clause() + "; enroll again", 0, RenewalRun.REVOKED, -1);
    }
    return status instanceof CertificateStatus.Good good ? Optional.of(good) : Optional.empty();
  }

  private Credential credential() {
    Optional<Credential.Bearer> jwt = terms.jwt().map(Supplier::get);
    if (jwt.isPresent()) {
      return jwt.orElseThrow();
    }
    if (terms.context().clock().instant().isAfter(key.certificate().notAfter())) {
      throw new InputException(
          "the certificate expired at "
              + key.certificate().notAfter()
              + "; enroll with a new code");
    }
    return new Credential.ClientCertificate(key);
  }

  private CertificateOrder sameKey() {
    return FormatException.asInput(
        "the key cannot be kept: ",
        () -> new CertificateOrder(Request.read(key.plainRequest().toArray()), key.key()));
  }

  private static CertificateOrder newKey(
      HttpsCaller client, RequesterGrant grant, KeyChoices choices, KeyType usual) {
    grant.requireNames(choices);
    TicketedShare ticketed = TicketedShare.fetch(client, choices.completedBy(grant, usual));
    Prover.Result made = ticketed.share().finish(ticketed.ticket());
    return FormatException.asInput(
        () -> new CertificateOrder(Request.read(made.request()), made.keyPair().getPrivate()));
  }

  private CertifiedKey certify(HttpsCaller client, CertificateOrder order) {
    ServiceAnswer answer;
    try {
      answer = FormatException.asInput(() -> order.send(client));
    } catch (ServiceException.Refused e) {
      if (e.endsTheRequest()) {
        unfinished = null;
      }
      throw e;
    }
    unfinished = null;
    return order.check(client, answer);
  }
}
