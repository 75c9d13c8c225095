package org.kegver;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.internal.codec.ReceiptCodec;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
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

  private final ReceiptCodec.Value value;

  Receipt(ReceiptCodec.Value value) {
    this.value = value;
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
    return new Receipt(
        Inputs.readFile(file, FileKind.RECEIPT, der -> ReceiptCodec.decode(der.encoded())));
  }

  static Optional<Receipt> of(Certificate certificate) throws FormatException {
    Optional<Bytes> der = certificate.extensions().receipt();
    return der.isEmpty()
        ? Optional.empty()
        : Optional.of(new Receipt(ReceiptCodec.decode(der.orElseThrow())));
  }

  /** The fingerprint of the parameters, in hexadecimal. */
  public String parametersFingerprint() {
    return value.parameters().hex();
  }

  /** SHA-256 of the transcript's DER, in hexadecimal. */
  public String transcriptHash() {
    return value.transcript().hex();
  }

  /** Whether the transcript has a ticket. */
  public boolean online() {
    return value.online();
  }

  public Instant verifiedAt() {
    return value.verifiedAt();
  }

  /** The DER. */
  public byte[] encoded() {
    return ReceiptCodec.encode(value).toArray();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Receipt that && value.equals(that.value);
  }

  @Override
  public int hashCode() {
    return value.hashCode();
  }

  @Override
  public String toString() {
    return "Receipt[" + transcriptHash() + " at " + verifiedAt() + "]";
  }
}
