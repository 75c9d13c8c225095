package org.kegver;

import static org.kegver.sibling.format.DerWriter.bool;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.octets;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.time;

import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.pkix.Certificate;

/**
 * A CA's statement, inside a certificate, that it verified a transcript. It identifies the
 * transcript by hash, and can be trusted only as far as the certificate's signature can.
 */
public final class Receipt {
  /** The identifier of the non-critical certificate extension whose value is {@link #encoded}. */
  public static final String OID = Oids.RECEIPT;

  private final Bytes parameters;
  private final Bytes transcript;
  private final boolean online;
  private final Instant verifiedAt;

  Receipt(Bytes parameters, Bytes transcript, boolean online, Instant verifiedAt) {
    this.parameters = parameters;
    this.transcript = transcript;
    this.online = online;
    this.verifiedAt = verifiedAt;
  }

  /**
   * The Receipt of the first certificate in a file, if it has one. No signature is checked.
   *
   * @throws InputException if the certificate or its Receipt cannot be read
   */
  public static Optional<Receipt> ofCertificate(byte[] file) {
    Certificate certificate = FormatException.asInput(() -> Certificate.readAll(file)).get(0);
    return FormatException.asInput("its Receipt is malformed: ", () -> of(certificate));
  }

  /**
   * Reads a Receipt by itself, in any form: what {@link #encoded} gives, or that in PEM.
   *
   * @throws InputException if it cannot be read
   */
  public static Receipt read(byte[] file) {
    return Inputs.readFile(file, FileKind.RECEIPT, Receipt::decode);
  }

  static Optional<Receipt> of(Certificate certificate) throws FormatException {
    Optional<Bytes> der = certificate.extensions().receipt();
    return der.isEmpty() ? Optional.empty() : Optional.of(decode(Der.strict(der.orElseThrow())));
  }

  private static Receipt decode(Der der) throws FormatException {
    Fields fields = der.sequence().version1();
    return new Receipt(
        fields.next().octets(32),
        fields.next().octets(32),
        fields.next().bool(),
        fields.last().time());
  }

  /** The fingerprint of the parameters, in hexadecimal. */
  public String parametersFingerprint() {
    return parameters.hex();
  }

  /** SHA-256 of the transcript's DER, in hexadecimal. */
  public String transcriptHash() {
    return transcript.hex();
  }

  /** Whether the transcript has a ticket. */
  public boolean online() {
    return online;
  }

  public Instant verifiedAt() {
    return verifiedAt;
  }

  /** The DER. */
  public byte[] encoded() {
    return sequence(
            integer(1), octets(parameters), octets(transcript), bool(online), time(verifiedAt))
        .toArray();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Receipt that && Arrays.equals(encoded(), that.encoded());
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(encoded());
  }

  @Override
  public String toString() {
    return "Receipt[" + transcriptHash() + " at " + verifiedAt() + "]";
  }
}
