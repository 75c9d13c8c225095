package org.kegver.ca.ejbca;

import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.cesecore.certificates.certificate.certextensions.CertificateExtensionException;
import org.cesecore.certificates.certificate.request.RequestMessage;
import org.cesecore.certificates.endentity.EndEntityInformation;
import org.cesecore.certificates.endentity.ExtendedInformation;
import org.jspecify.annotations.Nullable;
import org.kegver.Receipt;
import org.kegver.ca.Decision;
import org.kegver.ca.Gate;
import org.kegver.ca.ejbca.ThreadDecisions.Answered;
import org.kegver.ca.ejbca.ThreadDecisions.Processed;
import org.kegver.ca.sibling.Ruling.Code;
import org.kegver.sibling.pkix.Request;

/** The logic and state of both hooks, since EJBCA makes and discards hook instances at will. */
record HookDecisions(Gate gate, ThreadDecisions handOver) {
  static final String CONFIG_PROPERTY = "kegver.config";

  private static final String CONFIG_VARIABLE = "KEGVER_CONFIG";
  private static final String DEFAULT_CONFIG = "/etc/kegver/gate.conf";
  private static final Map<String, HookDecisions> BY_CONFIG = new ConcurrentHashMap<>();

  /** A system property can change while WildFly runs, so it is looked up each time. */
  static HookDecisions ofThisServer() {
    String config =
        System.getProperty(
            CONFIG_PROPERTY, System.getenv().getOrDefault(CONFIG_VARIABLE, DEFAULT_CONFIG));
    return BY_CONFIG.computeIfAbsent(
        config,
        file -> new HookDecisions(Gate.of(Path.of(file)), new ThreadDecisions(System::nanoTime)));
  }

  /** Decides for {@link RequestProcessor}, and keeps the decision for the extension. */
  void process(RequestMessage message, @Nullable String profile)
      throws CertificateExtensionException {
    handOver.clear();
    Optional<byte[]> request = EjbcaReflection.pkcs10(message);
    boolean hybrid = hasAlternativeKey(request);
    Decision decision =
        request.isPresent() && !hybrid
            ? gate.decide(profile, request.orElseThrow())
            : gate.decideWithoutRequest(profile, keyOf(message));
    if (!decision.isAllowed()) {
      throw refusal(decision, hybrid);
    }
    handOver.put(new Processed(message, Optional.ofNullable(profile), decision));
  }

  /**
   * Decides for {@link ReceiptExtension}. Calls for one certificate share one answer and record.
   *
   * @param hybridCa whether the CA can certify an alternative key. EJBCA shows the extension only
   *     the first key, and some paths pass no processor, so there a second cannot be ruled out.
   */
  Optional<Receipt> receipt(
      Optional<String> profile, EndEntityInformation user, PublicKey key, boolean hybridCa)
      throws CertificateExtensionException {
    ThreadDecisions.Note note = handOver.get().orElse(null);
    if (note instanceof Answered last && last.isAbout(user) && last.decision().isFor(key)) {
      return last.decision().receipt();
    }
    handOver.clear();
    Optional<Processed> processed =
        note instanceof Processed left && left.isAbout(user) ? Optional.of(left) : Optional.empty();
    Optional<byte[]> sent = processed.flatMap(left -> EjbcaReflection.pkcs10(left.message()));
    Optional<byte[]> stored = storedRequest(user);
    boolean hybrid = hybridCa || hasAlternativeKey(sent) || hasAlternativeKey(stored);
    // If the end entity has an old request stored, EJBCA certifies that key and not the one sent.
    // The sent request goes first, so that the gate sees the difference.
    Optional<byte[]> evidence = hybrid ? Optional.empty() : sent.or(() -> stored);
    Decision decision =
        processed
            .filter(left -> covers(left, profile, key))
            .map(Processed::decision)
            .filter(earlier -> !hybrid || earlier.receipt().isEmpty())
            .orElseGet(() -> decide(profile.orElse(null), evidence, key));
    if (decision.isAllowed()) {
      handOver.put(new Answered(user, decision));
      return decision.receipt();
    }
    CertificateExtensionException refusal = refusal(decision, hybrid);
    if (processed.isPresent()) {
      throw refusal;
    }
    // The RA web and REST's certificaterequest show the reason only if it is wrapped like this.
    throw new RuntimeException(refusal.getMessage(), refusal);
  }

  /** Profiles differ only in their mode, and every mode allows a key that earned a Receipt. */
  private static boolean covers(Processed note, Optional<String> profile, PublicKey key) {
    return note.decision().isFor(key)
        && (note.profile().equals(profile) || note.decision().receipt().isPresent());
  }

  private Decision decide(@Nullable String profile, Optional<byte[]> request, PublicKey key) {
    return request
        .map(file -> gate.decide(profile, file, key))
        .orElseGet(() -> gate.decideWithoutRequest(profile, key));
  }

  /**
   * A transcript says nothing of a second key, and a Receipt would seem to vouch for both. So the
   * first key of such a request is judged as one that came without a request.
   */
  private static boolean hasAlternativeKey(Optional<byte[]> request) {
    return request.flatMap(Request::tryRead).filter(Request::hasAlternativeKey).isPresent();
  }

  private static Optional<byte[]> storedRequest(EndEntityInformation user) {
    return Optional.ofNullable(user.getExtendedInformation())
        .map(ExtendedInformation::getCertificateRequest);
  }

  private static PublicKey keyOf(RequestMessage message) throws CertificateExtensionException {
    try {
      PublicKey key = message.getRequestPublicKey();
      if (key != null) {
        return key;
      }
    } catch (GeneralSecurityException unreadable) {
      // An unreadable key gets the same refusal below as a missing one.
    }
    throw new CertificateExtensionException("KEGVER found no readable public key in this request.");
  }

  private static CertificateExtensionException refusal(Decision decision, boolean hybrid) {
    String why =
        hybrid && decision.code().equals(Code.NOT_VERIFIED.toString())
            ? decision.code()
                + ": A hybrid request or a hybrid CA can put an alternative key into the"
                + " certificate, and no transcript covers that key. Send a request with one key to"
                + " a CA that has no alternative signing algorithm."
            : decision.toString();
    return new CertificateExtensionException("KEGVER refused this request (" + why + ")");
  }
}
