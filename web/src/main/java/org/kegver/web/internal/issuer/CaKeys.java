package org.kegver.web.internal.issuer;

import java.io.IOException;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.kegver.InputException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.KeyAndChain;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.pkcs11.Pkcs11Settings;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * The keys of the present built-in CA and of the earlier ones. Each start keeps the present key, so
 * that replacing ca.pem and ca-key.pem cannot end the earlier CA's CRL.
 */
@Component
public final class CaKeys implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CaKeys.class);
  private static final String CERTIFICATES = "ca.pem";
  private static final String DEVELOPMENT_NAME = "KEGVER Development CA ";
  private static final Duration DEVELOPMENT_LIFE = Duration.ofDays(3650);

  private final DataFolder folder;
  private final CaSettings settings;
  private final KeyFileSettings file;
  private final Pkcs11Settings token;
  private final KeptKeys kept;
  private final IssuingCas cas;
  private final Optional<CaKey> present;
  private final Map<String, CaKey> byId = new HashMap<>();

  CaKeys(
      DataFolder folder,
      CaSettings settings,
      KeyFileSettings file,
      Pkcs11Settings token,
      IssuingCas cas,
      Clock clock) {
    requireOnePlace(settings, file, token);
    this.folder = folder;
    this.settings = settings;
    this.file = file;
    this.token = token;
    this.kept = new KeptKeys(folder, settings, file, token);
    this.cas = cas;
    this.present =
        settings.issuer() == CaSettings.Kind.BUILT_IN
            ? Optional.of(openPresent(clock.instant()))
            : Optional.empty();
    present.ifPresent(key -> byId.put(key.id(), key));
    for (IssuingCas.Ca ca : cas.all()) {
      if (ca.isBuiltIn() && !byId.containsKey(ca.id())) {
        openEarlier(ca, clock.instant()).ifPresent(key -> byId.put(ca.id(), key));
      }
    }
  }

  /** Refuses settings that name two places for the key, since one would be ignored. */
  static void requireOnePlace(CaSettings ca, KeyFileSettings file, Pkcs11Settings token) {
    boolean isOutside = ca.issuer() != CaSettings.Kind.BUILT_IN;
    if (Stream.of(isOutside, !ca.sharedKey().isEmpty(), file.isGiven(), token.isGiven())
            .filter(given -> given)
            .count()
        > 1) {
      throw new InputException(
          "give only one of kegver.pkcs11.*, kegver.ca-key.*, kegver.ca.shared-key and an outside kegver.ca.issuer");
    }
  }

  /** Whether certificates come from the CA that the service made for trying it out. */
  public boolean isDevelopmentCa() {
    return present.filter(key -> isDevelopmentCa(key.chain().get(0))).isPresent();
  }

  /** Checks the issuer too, since an operator's root may have certified the same key and name. */
  static boolean isDevelopmentCa(X509Certificate ca) {
    return ca.getSubjectX500Principal().equals(ca.getIssuerX500Principal())
        && ca.getSubjectX500Principal().getName().matches("CN=" + DEVELOPMENT_NAME + "[0-9a-f]{8}");
  }

  /** Whether the service has the key of the CA with this id. */
  public boolean has(String caId) {
    return byId.containsKey(caId);
  }

  /** Where an operator puts the key of an earlier CA, below the data folder. */
  public static String keptKeyFile(String caId) {
    return KeptKeys.keyFile(caId);
  }

  /** The id of the CA that signs new certificates; empty if the issuer is not the built-in one. */
  public Optional<String> presentId() {
    return present.map(CaKey::id);
  }

  /** Empty if the issuer is not the built-in one. */
  Optional<CaKey> present() {
    return present;
  }

  Optional<CaKey> find(String caId) {
    return Optional.ofNullable(byId.get(caId));
  }

  boolean isEmpty() {
    return byId.isEmpty();
  }

  @Override
  public void close() {
    byId.values().forEach(CaKey::close);
  }

  private CaKey openPresent(Instant now) {
    CaKey key = open(now);
    try {
      CaChain chain = new CaChain(key.chain());
      if (cas.find(key.id()).isPresent()) {
        // Keep the key first: its certificates need a CRL even if this CA must be replaced.
        kept.keep(key);
        chain.checkFit();
      } else {
        chain.checkFit();
        // Only a new CA must be valid. A known one that expires still serves pages and its CRL.
        chain.checkValidAt(now);
        requireOwnCrlAddress();
        kept.keep(key);
      }
      return key;
    } catch (FormatException e) {
      key.close();
      throw new InputException(folder.file(CERTIFICATES) + ": " + e.getMessage());
    } catch (RuntimeException e) {
      key.close();
      throw e;
    }
  }

  private CaKey open(Instant now) {
    if (token.isGiven()) {
      return openToken();
    }
    if (!settings.sharedKey().isEmpty()) {
      return openShared();
    }
    return file.isGiven() || folder.has(CERTIFICATES) ? openOwnFile() : makeDevelopmentCa(now);
  }

  private CaKey openToken() {
    TokenCaKey key = new TokenCaKey(token, folder, ownChain());
    key.requireNoMistake();
    if (folder.has(KeyFileSettings.USUAL_FILE)) {
      LOG.warn("the CA's key is in a token, so ca-key.pem is not used; delete that file");
    }
    return key;
  }

  private CaKey openOwnFile() {
    List<X509Certificate> chain = ownChain();
    KeyAndChain identity = new KeyAndChain(file.read(folder), chain);
    if (!identity.isPair()) {
      throw new InputException(
          folder.file(file.file()) + " is not the key of the first certificate in " + CERTIFICATES);
    }
    return new CaKey.InFile(identity);
  }

  private List<X509Certificate> ownChain() {
    if (!folder.has(CERTIFICATES)) {
      throw noChain();
    }
    return folder.read(CERTIFICATES, Pki::certificates);
  }

  private InputException noChain() {
    return new InputException(
        folder.file(CERTIFICATES)
            + " must hold the CA's certificate and its chain; `kegver ca-csr` writes the CSR for it");
  }

  /** Makes a development CA, or finishes one that a crash has left without its ca.pem. */
  private CaKey makeDevelopmentCa(Instant now) {
    // Otherwise a lost file or setting would move every client to a new development CA.
    if (!folder.has(file.file())
        && cas.all().stream().anyMatch(ca -> !isDevelopmentCa(ca.certificate()))) {
      throw new InputException(
          folder.file(CERTIFICATES)
              + " and ca-key.pem are missing, and this ledger's certificates come from your own CA; put the files back, or check kegver.ca.issuer");
    }
    if (folder.has(file.file())
        && !folder.read(file.file(), UserFile::read).kinds().contains(FileKind.CERTIFICATE)) {
      throw noChain();
    }
    String name = DEVELOPMENT_NAME + RandomSecrets.random(4).hex();
    return new CaKey.InFile(
        KeyAndChain.ensure(folder, "ca", name, now, DEVELOPMENT_LIFE, CaKeys::addCaUsage));
  }

  private static void addCaUsage(X509v3CertificateBuilder ca) throws IOException {
    ca.addExtension(Extension.basicConstraints, true, new BasicConstraints(0));
    ca.addExtension(
        Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign));
  }

  private CaKey openShared() {
    if (!folder.has(CERTIFICATES)) {
      throw new InputException(
          folder.file(CERTIFICATES)
              + " must hold the shared key's certificate; `kegver shared ca-cert` makes one");
    }
    return new SharedCaKey(folder, settings.sharedKey(), CERTIFICATES, settings.sharedTimeout());
  }

  private void requireOwnCrlAddress() throws FormatException {
    FormatException.require(
        cas.inUse().stream().noneMatch(ca -> ca.crlUrl().equals(Optional.of(settings.crlUrl()))),
        "this is a new CA, and an earlier one's certificates name kegver.ca.crl-url for their CRL; give this CA another address, or remove the setting");
  }

  /** A missing key does not stop the service from starting, but its CA's revocations stay owed. */
  private Optional<CaKey> openEarlier(IssuingCas.Ca ca, Instant now) {
    try {
      return Optional.of(kept.open(ca));
    } catch (InputException e) {
      if (now.isBefore(ca.lastExpiry())) {
        LOG.atError()
            .addKeyValue("ca", Text.printable(ca.certificate().getSubjectX500Principal().getName()))
            .addKeyValue("reason", e.getMessage())
            .log("an earlier CA's CRL cannot be signed, so its revocations stay owed");
      }
      return Optional.empty();
    }
  }
}
