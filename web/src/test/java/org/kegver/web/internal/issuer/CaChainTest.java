package org.kegver.web.internal.issuer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.NameConstraints;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Names;
import org.kegver.web.OwnCa;
import org.kegver.web.internal.data.Pki;

/** Each chain here has one flaw. */
class CaChainTest {
  static Stream<Arguments> unfitChains() {
    return Stream.of(
        arguments(ca().with(Extension.basicConstraints, new BasicConstraints(false)), "is no CA"),
        arguments(ca().key("RSA", 1024), "RSA key of 1024 bits"),
        arguments(ca().under(root().key("RSA", 1024)), "RSA key of 1024 bits"),
        arguments(ca().with(Extension.keyUsage, new KeyUsage(KeyUsage.cRLSign)), "keyCertSign"),
        arguments(ca().with(Extension.keyUsage, new KeyUsage(KeyUsage.keyCertSign)), "cRLSign"),
        arguments(ca().under(root()).signedWith("SHA1withECDSA"), "is signed with SHA1"),
        arguments(ca().with(new ASN1ObjectIdentifier("2.999.1"), DERNull.INSTANCE), "critical"),
        arguments(
            ca().under(root().with(Extension.basicConstraints, new BasicConstraints(0))),
            "path length"),
        arguments(
            ca().with(
                    Extension.extendedKeyUsage,
                    new ExtendedKeyUsage(KeyPurposeId.id_kp_codeSigning)),
            "neither serverAuth nor clientAuth"));
  }

  @ParameterizedTest
  @MethodSource
  void unfitChains(OwnCa ca, String cause) throws Exception {
    assertThatThrownBy(new CaChain(ca.chain())::checkFit).hasMessageContaining(cause);
  }

  @Test
  void eachCertificateMustBeSignedByTheNext() throws Exception {
    CaChain chain =
        new CaChain(
            List.of(ca().under(root()).chain().get(0), root().key("EC", 384).chain().get(0)));

    assertThatThrownBy(chain::checkFit).hasMessageContaining("not signed by the next");
  }

  @Test
  void aChainIsValidOnlyWhileAllItsCertificatesAre() throws Exception {
    CaChain chain =
        new CaChain(
            ca().under(root().lasting(Duration.ofDays(5)).signedWith("SHA1withECDSA")).chain());
    Instant now = Instant.now();

    chain.checkFit();
    chain.checkValidAt(now);
    assertThatThrownBy(() -> chain.checkValidAt(now.plus(Duration.ofDays(6))))
        .hasMessageContaining("CN=Root")
        .hasMessageContaining("expired");
    assertThatThrownBy(() -> chain.checkValidAt(now.minus(Duration.ofDays(11))))
        .hasMessageContaining("not valid before");
  }

  @Test
  void aCaForClientsAloneGivesNoServerPurpose() throws Exception {
    OwnCa ca =
        ca().with(Extension.extendedKeyUsage, new ExtendedKeyUsage(KeyPurposeId.id_kp_clientAuth));

    assertThat(new CaChain(ca.chain()).purposes()).containsExactly(KeyPurposeId.id_kp_clientAuth);
  }

  @Test
  void nameConstraintsHoldAtEveryPlaceInTheChain() throws Exception {
    GeneralSubtree[] inside = {new GeneralSubtree(dns("example.org"))};
    NameConstraints constraints = new NameConstraints(inside, null);

    for (OwnCa ca :
        List.of(
            ca().with(Extension.nameConstraints, constraints),
            ca().with(Extension.nameConstraints, constraints).under(root()),
            ca().under(root().with(Extension.nameConstraints, constraints)))) {
      CaChain chain = new CaChain(ca.chain());
      Bytes outside = leaf(ca, "bank.test");

      chain.checkPath(leaf(ca, "www.example.org"), Instant.now());
      assertThatThrownBy(() -> chain.checkPath(outside, Instant.now()))
          .hasMessageContaining("name constraints");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "CN=WWW.example.org, DNS:www.example.org",
    "'CN=*.example.org,O=Example', DNS:*.example.org",
    "CN=192.0.2.1, IP:192.0.2.1",
    "CN=2001:db8::1, IP:2001:db8:0:0:0:0:0:1",
    "CN=hamburg,",
    "CN=Jane Doe,",
    "CN=jane@example.org,",
    "CN=1.2,",
    "O=example.org,",
    "'CN=a.example.org,CN=b.example.org',"
  })
  void onlyAHostInTheCommonNameBecomesAnAlternativeName(String subject, String name)
      throws FormatException {
    assertThat(Names.parse(subject, List.of()).withImpliedName().texts())
        .isEqualTo(Stream.ofNullable(name).toList());
  }

  private static Bytes leaf(OwnCa ca, String name) throws Exception {
    OwnCa leaf =
        new OwnCa(name)
            .under(ca)
            .with(Extension.basicConstraints, new BasicConstraints(false))
            .with(Extension.subjectAlternativeName, new GeneralNames(dns(name)));
    return Pki.der(leaf.chain().get(0));
  }

  private static GeneralName dns(String name) {
    return new GeneralName(GeneralName.dNSName, name);
  }

  private static OwnCa ca() {
    return new OwnCa("Issuing");
  }

  private static OwnCa root() {
    return new OwnCa("Root");
  }
}
