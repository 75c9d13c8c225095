package org.kegver.protocols.internal.transport.tls;

import static org.kegver.sibling.format.DerWriter.bitString;
import static org.kegver.sibling.format.DerWriter.element;
import static org.kegver.sibling.format.DerWriter.explicit;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.pkix.Extensions.Extension;

/**
 * What a self-signed X.509 certificate says. The subject is in DER, so that it keeps its bytes.
 * Bouncy Castle's builder is in a library that the command does not ship.
 */
public record SelfSignedCertificate(
    Bytes subject,
    Bytes publicKeyInfo,
    Instant notBefore,
    Instant notAfter,
    List<Extension> extensions) {

  /** RFC 5280, 4.1.2.5: earlier times are written as UTCTime. */
  private static final Instant END_OF_UTC_TIME = Instant.parse("2050-01-01T00:00:00Z");

  /** The certificate, with a random serial number and the signature that the signer makes. */
  public Bytes sign(Bytes algorithm, UnaryOperator<Bytes> signer, SecureRandom random) {
    Bytes contents =
        sequence(
            explicit(0, integer(2)),
            integer(new BigInteger(126, random).setBit(126)),
            algorithm,
            subject,
            sequence(time(notBefore), time(notAfter)),
            subject,
            publicKeyInfo,
            explicit(3, sequence(extensions.stream().map(Extension::encode).toList())));
    return sequence(contents, algorithm, bitString(signer.apply(contents)));
  }

  private static Bytes time(Instant time) {
    DateTimeFormatter utcTime =
        DateTimeFormatter.ofPattern("yyMMddHHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    return time.isBefore(END_OF_UTC_TIME)
        ? element(Tag.UTC_TIME, Bytes.utf8(utcTime.format(time)))
        : DerWriter.time(time.truncatedTo(ChronoUnit.SECONDS));
  }
}
