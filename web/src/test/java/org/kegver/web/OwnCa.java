package org.kegver.web;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.CRLDistPoint;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.asn1.x509.DistributionPoint;
import org.bouncycastle.asn1.x509.DistributionPointName;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v2CRLBuilder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.kegver.Seeded;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.FileKind;
import org.kegver.web.internal.data.Pki;

/** A CA as an operator would bring it, or with one thing wrong. */
public final class OwnCa {
  private final String name;
  private final Map<ASN1ObjectIdentifier, ASN1Encodable> extensions = new LinkedHashMap<>();
  private KeyPair key;
  private OwnCa parent = this;
  private Duration life = Duration.ofDays(1000);
  private String algorithm;
  private Bytes der;

  public OwnCa(String name) {
    this.name = name;
    this.key = Seeded.keyPair("EC", 256, name);
    extensions.put(Extension.basicConstraints, new BasicConstraints(true));
    extensions.put(Extension.keyUsage, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign));
  }

  public OwnCa key(String kind, int bits) {
    key = Seeded.keyPair(kind, bits, name + bits);
    return this;
  }

  public OwnCa key(KeyPair given) {
    key = given;
    return this;
  }

  public OwnCa under(OwnCa above) {
    parent = above;
    return this;
  }

  public OwnCa lasting(Duration time) {
    life = time;
    return this;
  }

  public OwnCa signedWith(String jcaName) {
    algorithm = jcaName;
    return this;
  }

  public OwnCa with(ASN1ObjectIdentifier extension, ASN1Encodable value) {
    extensions.put(extension, value);
    return this;
  }

  public OwnCa namingCrl(String url) {
    GeneralNames names =
        new GeneralNames(new GeneralName(GeneralName.uniformResourceIdentifier, url));
    DistributionPoint point = new DistributionPoint(new DistributionPointName(names), null, null);
    return with(Extension.cRLDistributionPoints, new CRLDistPoint(new DistributionPoint[] {point}));
  }

  /** A CRL in DER that lasts a day. */
  public byte[] crl(Instant made, OwnCa... revoked) throws Exception {
    X509v2CRLBuilder builder =
        new X509v2CRLBuilder(new X500Name("CN=" + name), Date.from(made))
            .setNextUpdate(Date.from(made.plus(Duration.ofDays(1))));
    for (OwnCa each : revoked) {
      builder.addCRLEntry(
          each.chain().get(0).getSerialNumber(), Date.from(made), CRLReason.keyCompromise);
    }
    return builder.build(Pki.signer(key.getPrivate())).getEncoded();
  }

  /** Its own certificate first. */
  public List<X509Certificate> chain() throws Exception {
    List<X509Certificate> chain = new ArrayList<>(Pki.certificates(der().toArray()));
    if (parent != this) {
      chain.addAll(parent.chain());
    }
    return chain;
  }

  /** Writes ca.pem and ca-key.pem over those in a data folder, and returns the folder. */
  public Path installIn(Path folder) throws Exception {
    Files.writeString(folder.resolve("ca.pem"), Pki.pem(chain().stream().map(Pki::der).toList()));
    Files.writeString(
        folder.resolve("ca-key.pem"),
        FileKind.PRIVATE_KEY.pem(Bytes.of(key.getPrivate().getEncoded())));
    return folder;
  }

  private Bytes der() throws Exception {
    if (der == null) {
      Instant now = Instant.now();
      var builder =
          new JcaX509v3CertificateBuilder(
              new X500Name("CN=" + parent.name),
              Pki.newSerial(),
              Date.from(now.minus(Duration.ofDays(10))),
              Date.from(now.plus(life)),
              new X500Name("CN=" + name),
              key.getPublic());
      var ids = new JcaX509ExtensionUtils();
      builder.addExtension(
          Extension.subjectKeyIdentifier, false, ids.createSubjectKeyIdentifier(key.getPublic()));
      builder.addExtension(
          Extension.authorityKeyIdentifier,
          false,
          ids.createAuthorityKeyIdentifier(parent.key.getPublic()));
      for (var extension : extensions.entrySet()) {
        boolean critical = !extension.getKey().equals(Extension.cRLDistributionPoints);
        builder.addExtension(extension.getKey(), critical, extension.getValue());
      }
      PrivateKey signer = parent.key.getPrivate();
      der =
          Bytes.of(
              builder
                  .build(
                      algorithm == null
                          ? Pki.signer(signer)
                          : new JcaContentSignerBuilder(algorithm).build(signer))
                  .getEncoded());
    }
    return der;
  }
}
