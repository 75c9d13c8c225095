package org.kegver.web.internal.issuer;

import java.io.IOException;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.PrivateKeys;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.KeyAndChain;
import org.kegver.web.internal.data.Pki;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * The keys of the present built-in CA and of the earlier ones. Each start keeps a copy of the
 * present key, so that replacing ca.pem and ca-key.pem cannot end the earlier CA's CRL.
 */
@Component
public final class CaKeys implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CaKeys.class);
  private static final String CERTIFICATES = "ca.pem";
  private static final String KEY = "ca-key.pem";
  private static final String KEPT = "kept-cas";
  private static final String DEVELOPMENT_NAME = "KEGVER Development CA ";
  private static final Duration DEVELOPMENT_LIFE = Duration.ofDays(3650);

  private final DataFolder folder;
  private final CaSettings settings;
  private final IssuingCas cas;
  private final Optional<CaKey> present;
  private final Map<String, CaKey> byId = new HashMap<>();

  CaKeys(DataFolder folder, CaSettings settings, IssuingCas cas, Clock clock) {
    this.folder = folder;
    this.settings = settings;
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

  /** Whether certificates come from the CA that the service made for trying it out. */
  public boolean isDevelopmentCa() {
    return present.filter(key -> isDevelopmentCa(key.chain().get(0))).isPresent();
  }

  /** Checks the issuer too, since an operator's root may have certified the same key and name. */
  private static boolean isDevelopmentCa(X509Certificate ca) {
    return ca.getSubjectX500Principal().equals(ca.getIssuerX500Principal())
        && ca.getSubjectX500Principal().getName().matches("CN=" + DEVELOPMENT_NAME + "[0-9a-f]{8}");
  }

  /** Whether the service has the key of the CA with this id. */
  public boolean has(String caId) {
    return byId.containsKey(caId);
  }

  /** Where an operator puts the key of an earlier CA, below the data folder. */
  public static String keptKeyFile(String caId) {
    return KEPT + "/" + caId + "-key.pem";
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
    CaKey key = settings.sharedKey().isEmpty() ? openFiles(now) : openShared();
    try {
      CaChain chain = new CaChain(key.chain());
      if (cas.find(key.id()).isPresent()) {
        // Keep the key first: its certificates need a CRL even if this CA must be replaced.
        keep(key);
        chain.checkFit();
      } else {
        chain.checkFit();
        // Only a new CA must be valid. A known one that expires still serves pages and its CRL.
        chain.checkValidAt(now);
        requireOwnCrlAddress();
        keep(key);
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

  /** Reads ca.pem and ca-key.pem, and first makes a development CA if there are none. */
  private CaKey openFiles(Instant now) {
    // Otherwise a lost file or setting would move every client to a new development CA.
    if (!folder.has(CERTIFICATES)
        && !folder.has(KEY)
        && cas.all().stream().anyMatch(ca -> !isDevelopmentCa(ca.certificate()))) {
      throw new InputException(
          folder.file(CERTIFICATES)
              + " and ca-key.pem are missing, and this ledger's certificates come from your own CA; put the files back, or check kegver.ca.issuer");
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

  private void keep(CaKey key) {
    DataFolder.open(folder.file(KEPT));
    folder.ensure(keptCertificateFile(key.id()), () -> Pki.pemOf(key.chain()));
    if (key instanceof CaKey.InFile own) {
      folder.ensure(
          keptKeyFile(key.id()),
          () -> FileKind.PRIVATE_KEY.pem(Bytes.of(own.identity().key().getEncoded())));
    } else {
      folder.ensure(keptClientFile(key.id()), () -> settings.sharedKey() + "\n");
    }
  }

  /** A missing key does not stop the service from starting, but its CA's revocations stay owed. */
  private Optional<CaKey> openEarlier(IssuingCas.Ca ca, Instant now) {
    try {
      return Optional.of(openKept(ca));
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

  private CaKey openKept(IssuingCas.Ca ca) {
    String keyFile = keptKeyFile(ca.id());
    if (!folder.has(keyFile) && folder.has(keptClientFile(ca.id()))) {
      String client = folder.line(keptClientFile(ca.id()), () -> "");
      return new SharedCaKey(
          folder, client, keptCertificateFile(ca.id()), settings.sharedTimeout());
    }
    DataFolder.open(folder.file(KEPT));
    KeyAndChain identity = new KeyAndChain(folder.read(keyFile, PrivateKeys::read), ca.chain());
    if (!identity.isPair()) {
      throw new InputException(folder.file(keyFile) + " is not this CA's key");
    }
    return new CaKey.InFile(identity);
  }

  private static String keptCertificateFile(String caId) {
    return KEPT + "/" + caId + ".pem";
  }

  private static String keptClientFile(String caId) {
    return KEPT + "/" + caId + "-shared-key.txt";
  }
}
