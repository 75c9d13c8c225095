package org.kegver.sibling.setup;

import static org.kegver.sibling.base.FormatException.require;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.octets;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.time;

import java.math.BigInteger;
import java.security.PrivateKey;
import java.security.interfaces.ECPrivateKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.kegver.internal.proof.Curve;
import org.kegver.internal.proof.SecretKey;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;
import org.kegver.sibling.pkix.SigningKey;
import org.kegver.sibling.pkix.SubjectKey;
import org.kegver.sibling.proof.FramedHash;

/**
 * One party's signed word that it made a set of parameters together with another. Immutable.
 *
 * <p>The signature of every instance holds under the certificate of the role that it names. That
 * alone shows nothing, since anyone can make both certificates.
 */
public final class SetupStatement {
  public static final String CA_FILE = "ca-statement.pem";
  public static final String WITNESS_FILE = "witness-statement.pem";

  /** A party's role. */
  public enum Role {
    CA,
    WITNESS
  }

  private final Bytes der;
  private final Bytes parameters;
  private final Certificate ca;
  private final Certificate witness;
  private final Role signer;
  private final Instant signedAt;
  private final int runs;

  private SetupStatement(Bytes der) throws FormatException {
    Fields outer = Der.strict(der).sequence();
    Der body = outer.next();
    Fields fields = body.sequence().version1();
    this.der = der;
    this.parameters = fields.next().octets(32);
    this.ca = Certificate.decode(fields.next().encoded());
    this.witness = Certificate.decode(fields.next().encoded());
    this.signer = fields.next().integer("its signer", 0, 1) == 0 ? Role.CA : Role.WITNESS;
    this.signedAt = fields.next().time();
    this.runs = fields.last().integer("its number of runs", 1, Integer.MAX_VALUE);
    SubjectKey.Ec caKey = partyKey(ca);
    SubjectKey.Ec witnessKey = partyKey(witness);
    require(!caKey.hash().equals(witnessKey.hash()), "its CA and its witness have the same key");
    List<BigInteger> rs = Der.strict(outer.last().octets()).integers(2);
    ECDSASigner verifier = new ECDSASigner();
    verifier.init(false, (signer == Role.CA ? caKey : witnessKey).key());
    require(
        verifier.verifySignature(message(body.encoded()).sha256().toArray(), rs.get(0), rs.get(1)),
        "its signature does not hold");
  }

  /**
   * Signs a statement with the party key of the signer.
   *
   * @param parameters the fingerprint, in hexadecimal
   * @param runs how many runs the signer began with this peer, under any terms
   */
  public static SetupStatement sign(
      String parameters,
      Certificate ca,
      Certificate witness,
      Role signer,
      Instant signedAt,
      int runs,
      PrivateKey key)
      throws FormatException {
    Certificate own = signer == Role.CA ? ca : witness;
    partyKey(own);
    BigInteger scalar = ((ECPrivateKey) CertifiedKey.of(key, List.of(own)).key()).getS();
    Bytes body =
        sequence(
            integer(1),
            octets(Bytes.fromHex(parameters)),
            ca.encoded(),
            witness.encoded(),
            integer(signer == Role.CA ? 0 : 1),
            time(signedAt),
            integer(runs));
    Bytes signature = SigningKey.ecdsa(new SecretKey.Ec(Curve.P256, scalar), message(body));
    return decode(sequence(body, octets(signature)));
  }

  /** Decodes a statement strictly, and checks its signature. */
  public static SetupStatement decode(Bytes der) throws FormatException {
    return FormatException.within(
        "the setup statement is not valid: ", () -> new SetupStatement(der));
  }

  /** Reads the one statement of a file in any form. */
  public static SetupStatement read(byte[] file) throws FormatException {
    return decode(UserFile.read(file).one(FileKind.SETUP_STATEMENT));
  }

  /** Reads every statement of a file in any form; at least one. */
  public static List<SetupStatement> readAll(byte[] file) throws FormatException {
    List<SetupStatement> statements = new ArrayList<>();
    for (Bytes der : UserFile.read(file).all(FileKind.SETUP_STATEMENT)) {
      statements.add(decode(der));
    }
    return List.copyOf(statements);
  }

  /**
   * Requires the two statements of one setup. Their times and their numbers of runs may differ,
   * since each party keeps its own clock and its own count.
   */
  public static void requirePair(String parameters, SetupStatement ofCa, SetupStatement ofWitness)
      throws FormatException {
    require(ofCa.signer == Role.CA, "the CA's statement is signed by the witness");
    require(ofWitness.signer == Role.WITNESS, "the witness's statement is signed by the CA");
    require(ofCa.parameters().equals(parameters), "the CA's statement is for other parameters");
    require(
        ofWitness.parameters().equals(parameters),
        "the witness's statement is for other parameters");
    require(ofCa.namesSamePartiesAs(ofWitness), "the two statements name different parties");
  }

  /** The fingerprint of the parameters, in hexadecimal. */
  public String parameters() {
    return parameters.hex();
  }

  public Certificate ca() {
    return ca;
  }

  public Certificate witness() {
    return witness;
  }

  public Role signer() {
    return signer;
  }

  public Instant signedAt() {
    return signedAt;
  }

  /** How many runs the signer began with this peer, under any terms. */
  public int runs() {
    return runs;
  }

  public Bytes encoded() {
    return der;
  }

  public String pem() {
    return FileKind.SETUP_STATEMENT.pem(der);
  }

  boolean namesSamePartiesAs(SetupStatement other) {
    return ca.encoded().equals(other.ca.encoded())
        && witness.encoded().equals(other.witness.encoded());
  }

  /** The key of a party's certificate, which must be on P-256. */
  static SubjectKey.Ec partyKey(Certificate party) throws FormatException {
    if (party.key() instanceof SubjectKey.Ec key
        && key.curve().equals(Optional.of(Curve.P256.oid()))) {
      return key;
    }
    throw new FormatException(
        "a party's key must be on P-256, and this one is " + party.key().description());
  }

  private static Bytes message(Bytes body) {
    return FramedHash.label("setup-statement").add(body).frame();
  }
}
