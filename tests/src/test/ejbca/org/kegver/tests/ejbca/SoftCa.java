package org.kegver.tests.ejbca;

import com.keyfactor.util.CertTools;
import com.keyfactor.util.keys.token.CryptoToken;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import org.cesecore.certificates.ca.CAConstants;
import org.cesecore.certificates.ca.CAInfo;
import org.cesecore.certificates.ca.X509CAImpl;
import org.cesecore.certificates.ca.X509CAInfo;
import org.cesecore.certificates.ca.catoken.CAToken;
import org.cesecore.certificates.ca.catoken.CATokenConstants;
import org.cesecore.certificates.certificate.CertificateConstants;
import org.cesecore.certificates.certificate.certextensions.AvailableCustomCertificateExtensionsConfiguration;
import org.cesecore.certificates.certificate.request.RequestMessage;
import org.cesecore.certificates.certificate.request.RequestMessageUtils;
import org.cesecore.certificates.certificate.request.X509ResponseMessage;
import org.cesecore.certificates.certificateprofile.CertificateProfile;
import org.cesecore.certificates.certificateprofile.CertificateProfileConstants;
import org.cesecore.certificates.endentity.EndEntityConstants;
import org.cesecore.certificates.endentity.EndEntityInformation;
import org.cesecore.certificates.endentity.EndEntityTypes;
import org.cesecore.certificates.endentity.ExtendedInformation;
import org.cesecore.keys.token.CryptoTokenFactory;
import org.cesecore.keys.token.SoftCryptoToken;
import org.ejbca.core.ejb.ra.CertificateRequestSessionBean;
import org.ejbca.core.model.ra.raadmin.EndEntityProfile;

/**
 * EJBCA's X.509 CA, and in front of it the bean that calls the processor. The beans between the two
 * need a container and a database, so {@link #invoke} stands in for them.
 */
final class SoftCa implements InvocationHandler {
  /** The id of our extension's entry. */
  static final int ENTRY = 1;

  private static final String SUBJECT = "CN=Example CA";
  private static final String ALIAS = "signing";
  private static final String ALGORITHM = "SHA256WithRSA";
  private static final int TOKEN = 1;

  private final CertificateRequestSessionBean bean = new CertificateRequestSessionBean();
  private final CryptoToken token = softToken();
  private final X509CAInfo info = caInfo();
  private final X509CAImpl ca = new X509CAImpl(info);

  private String profileName;
  private CertificateProfile profile;
  private AvailableCustomCertificateExtensionsConfiguration entries;
  private int users;

  /** Writes the CA's certificate to ca.pem. */
  SoftCa() throws Exception {
    Certificate root =
        CertTools.genSelfCert(
            SUBJECT,
            30,
            null,
            token.getPrivateKey(ALIAS),
            token.getPublicKey(ALIAS),
            ALGORITHM,
            true);
    ca.setCAToken(info.getCAToken());
    ca.setCertificateChain(new ArrayList<>(List.of(root)));
    Files.writeString(Path.of("ca.pem"), pem(root.getEncoded()));
    for (Field injected : bean.getClass().getDeclaredFields()) {
      Class<?> type = injected.getType();
      if (type.isInterface() && !Modifier.isStatic(injected.getModifiers())) {
        injected.setAccessible(true);
        injected.set(
            bean, Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this));
      }
    }
  }

  /** From now on, issues under a new profile that uses {@link #ENTRY}. */
  void useProfile(String name, AvailableCustomCertificateExtensionsConfiguration available) {
    profileName = name;
    entries = available;
    profile = new CertificateProfile(CertificateProfileConstants.CERTPROFILE_FIXED_ENDUSER);
    profile.setUsedCertificateExtensions(new ArrayList<>(List.of(ENTRY)));
  }

  void allowOverrideExcept(String... oids) {
    profile.setAllowExtensionOverride(true);
    profile.setNonOverridableExtensionOIDs(new HashSet<>(List.of(oids)));
  }

  /** The way of REST's pkcs10enroll and the web service, through the processor. */
  String enroll(byte[] request, byte[] stored) throws Exception {
    return pem(
        bean.processCertReq(
            null,
            newUser(stored),
            new String(request, StandardCharsets.US_ASCII),
            CertificateConstants.CERT_REQ_TYPE_PKCS10,
            CertificateConstants.CERT_RES_TYPE_CERTIFICATE));
  }

  /** The way of the RA web and all others, past the processor. */
  String issueDirectly(byte[] request, byte[] stored) throws Exception {
    RequestMessage message = RequestMessageUtils.genPKCS10RequestMessage(request);
    return pem(sign(message, newUser(stored)).getEncoded());
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Exception {
    return switch (method.getName()) {
      case "isAuthorizedNoLogging" -> true;
      case "existsUser" -> false;
      case "getCAInfoInternal" -> info;
      case "getCertificateProfileName" -> profileName;
      case "getEndEntityProfile" -> new EndEntityProfile(true);
      case "createCertificate" -> {
        X509ResponseMessage response = new X509ResponseMessage();
        response.setCertificate(
            sign((RequestMessage) arguments[1], (EndEntityInformation) arguments[3]));
        yield response;
      }
      default -> null;
    };
  }

  private Certificate sign(RequestMessage message, EndEntityInformation user) throws Exception {
    int keyUsageOfTheProfile = -1;
    return ca.generateCertificate(
        token,
        user,
        message,
        message.getRequestPublicKey(),
        keyUsageOfTheProfile,
        null,
        null,
        profile,
        message.getRequestExtensions(),
        null,
        null,
        entries);
  }

  private EndEntityInformation newUser(byte[] storedRequest) {
    EndEntityInformation user = new EndEntityInformation();
    user.setUsername("user" + ++users);
    user.setPassword("enrollment code");
    user.setDN("CN=named by the RA");
    user.setCAId(ca.getCAId());
    user.setType(EndEntityTypes.ENDUSER.toEndEntityType());
    user.setTokenType(EndEntityConstants.TOKEN_USERGEN);
    user.setExtendedInformation(new ExtendedInformation());
    user.getExtendedInformation().setCertificateRequest(storedRequest);
    return user;
  }

  private static CryptoToken softToken() throws Exception {
    Properties settings = new Properties();
    settings.setProperty(CryptoToken.AUTOACTIVATE_PIN_PROPERTY, "only in memory");
    CryptoToken soft =
        CryptoTokenFactory.createCryptoToken(
            SoftCryptoToken.class.getName(), settings, null, TOKEN, "soft");
    soft.generateKeyPair("2048", ALIAS);
    return soft;
  }

  private static X509CAInfo caInfo() {
    Properties purposes = new Properties();
    purposes.setProperty(CATokenConstants.CAKEYPURPOSE_DEFAULT_STRING, ALIAS);
    CAToken keys = new CAToken(TOKEN, purposes);
    keys.setSignatureAlgorithm(ALGORITHM);
    keys.setEncryptionAlgorithm(ALGORITHM);
    X509CAInfo described =
        X509CAInfo.getDefaultX509CAInfo(
            SUBJECT,
            "Example CA",
            CAConstants.CA_ACTIVE,
            CertificateProfileConstants.CERTPROFILE_FIXED_ROOTCA,
            "30d",
            CAInfo.SELFSIGNED,
            null,
            keys);
    described.setRequestPreProcessor("org.kegver.ca.ejbca.RequestProcessor");
    return described;
  }

  private static String pem(byte[] der) {
    return "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
        .formatted(Base64.getMimeEncoder().encodeToString(der));
  }
}
