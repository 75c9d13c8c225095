package org.kegver.ca.ejbca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kegver.ca.ejbca.Fakes.PLAIN;
import static org.kegver.ca.ejbca.Fakes.VERIFIED;
import static org.kegver.ca.ejbca.Fakes.user;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PublicKey;
import java.util.Properties;
import java.util.ServiceLoader;
import org.cesecore.certificates.ca.CA;
import org.cesecore.certificates.ca.ExtendedUserDataHandler;
import org.cesecore.certificates.certificate.certextensions.CertificateExtensionException;
import org.cesecore.certificates.certificate.certextensions.CustomCertificateExtension;
import org.cesecore.certificates.certificate.request.RequestMessage;
import org.cesecore.certificates.endentity.EndEntityInformation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.Receipt;
import org.kegver.ca.ejbca.Fakes.PKCS10RequestMessage;

/** The two classes as EJBCA finds, stores and calls them. */
class HooksTest {
  @TempDir private Path folder;
  private Path config;

  @BeforeEach
  void configure() throws IOException {
    config = Fakes.configure(folder);
    System.setProperty(HookDecisions.CONFIG_PROPERTY, config.toString());
  }

  @AfterEach
  void forget() {
    System.clearProperty(HookDecisions.CONFIG_PROPERTY);
  }

  @Test
  void theServiceFilesGiveTheNamesThatEjbcaStores() {
    assertThat(ServiceLoader.load(ExtendedUserDataHandler.class))
        .extracting(hook -> hook.getClass().getCanonicalName())
        .containsExactly("org.kegver.ca.ejbca.RequestProcessor");
    assertThat(ServiceLoader.load(CustomCertificateExtension.class))
        .extracting(hook -> hook.getClass().getCanonicalName())
        .containsExactly("org.kegver.ca.ejbca.ReceiptExtension");
  }

  @Test
  void theExtensionKeepsItsSerialVersionAndHasNoInstanceField() {
    assertThat(ObjectStreamClass.lookup(ReceiptExtension.class).getSerialVersionUID()).isOne();
    assertThat(ReceiptExtension.class.getDeclaredFields())
        .allMatch(field -> Modifier.isStatic(field.getModifiers()));
  }

  @Test
  void anExtensionThatWasStoredMeetsANewProcessor() throws Exception {
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(stored)) {
      out.writeObject(new ReceiptExtension());
    }
    ReceiptExtension extension =
        (ReceiptExtension)
            new ObjectInputStream(new ByteArrayInputStream(stored.toByteArray())).readObject();
    RequestMessage message = new PKCS10RequestMessage("web", VERIFIED);

    assertThat(new RequestProcessor().processRequestMessage(message, "enforce")).isSameAs(message);
    assertThat(value(extension, user("web"), VERIFIED.key())).isNotEmpty();
    assertThat(Fakes.records(folder)).hasSize(1);
  }

  @Test
  void theThreeGettersAgree() throws Exception {
    ReceiptExtension extension = new ReceiptExtension();
    EndEntityInformation user = user("web", VERIFIED.der());
    PublicKey key = VERIFIED.key();

    assertThat(value(extension, user, key))
        .isEqualTo(extension.getValueEncoded(user, null, null, key, null, null, Receipt.OID))
        .isEqualTo(
            extension.getValue(user, null, null, key, null, null).toASN1Primitive().getEncoded());
  }

  @Test
  void aHybridCaGetsNoReceiptSinceItsSecondKeyIsNotShown() throws Exception {
    ReceiptExtension extension = new ReceiptExtension();
    byte[] stored = VERIFIED.der();
    PublicKey key = VERIFIED.key();
    CA plain = new Fakes.CaWithToken(null);
    CA hybrid = new Fakes.CaWithToken("ML-DSA-44");

    assertThat(extension.getValueEncoded(user("web", stored), plain, null, key, null, null))
        .isNotEmpty();
    assertThatThrownBy(
            () -> extension.getValueEncoded(user("web", stored), hybrid, null, key, null, null))
        .hasMessageContainingAll("not-verified", "hybrid CA");
  }

  @Test
  void theOidIsOursAndNeverCritical() {
    assertThat(new ReceiptExtension().getOID()).isEqualTo(Receipt.OID);
    assertThat(new ReceiptExtension().isCriticalFlag()).isFalse();
  }

  @Test
  void thePropertyNamesTheProfileWhereEjbcaDoesNot() throws Exception {
    assertThat(value(withProfile(" if-present "), user("web"), PLAIN.key())).isNull();
    assertThatThrownBy(() -> value(withProfile(""), user("web"), PLAIN.key()))
        .hasMessageContaining("not-verified");
  }

  @Test
  void theProcessorThrowsTheExceptionWhoseMessageEjbcaPassesOn() {
    RequestMessage plain = new PKCS10RequestMessage("web", PLAIN);

    assertThatThrownBy(() -> new RequestProcessor().processRequestMessage(plain, "enforce"))
        .isExactlyInstanceOf(CertificateExtensionException.class)
        .hasMessageContainingAll("KEGVER refused", "no-transcript", "kegver request");
  }

  @Test
  void withoutAConfigurationBothHooksRefuseButUsersCanBeAdded() throws IOException {
    Files.delete(config);
    RequestMessage good = new PKCS10RequestMessage("web", VERIFIED);
    EndEntityInformation user = user("web", VERIFIED.der());

    assertThatThrownBy(() -> new RequestProcessor().processRequestMessage(good, "audit"))
        .hasMessageContaining("not-configured");
    assertThatThrownBy(() -> value(withProfile("audit"), user, VERIFIED.key()))
        .hasMessageContaining("not-configured");
    assertThat(new RequestProcessor().processEndEntityInformation(user, "audit")).isSameAs(user);
  }

  private static byte[] value(ReceiptExtension extension, EndEntityInformation user, PublicKey key)
      throws CertificateExtensionException {
    return extension.getValueEncoded(user, null, null, key, null, null);
  }

  private static ReceiptExtension withProfile(String name) {
    return new ReceiptExtension() {
      @Override
      public Properties getProperties() {
        Properties properties = new Properties();
        properties.setProperty("profile", name);
        return properties;
      }
    };
  }
}
