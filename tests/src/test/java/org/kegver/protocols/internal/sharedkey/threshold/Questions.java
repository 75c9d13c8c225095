package org.kegver.protocols.internal.sharedkey.threshold;

import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.internal.transport.remotekey.PaddingHash;
import org.kegver.protocols.internal.transport.remotekey.SignatureInput;
import org.kegver.protocols.internal.transport.remotekey.SignatureScheme;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/** Lets the fuzzer into this package: what a client and a share's server say to each other. */
public record Questions(KeyShare share) {
  private static final BigInteger X = BigInteger.TWO;

  public List<Bytes> questions() {
    Bytes digest = Bytes.EMPTY.sha256();
    return Stream.of(
            Optional.<SignatureInput>empty(),
            Optional.of(
                new SignatureInput(SignatureScheme.pkcs1(PaddingHash.SHA256), digest, Bytes.EMPTY)),
            Optional.of(
                new SignatureInput(SignatureScheme.pss(PaddingHash.SHA256), digest, digest)))
        .map(
            signature ->
                new ShareRequest(X, signature, share.key().quorum().piecesOf(share.server())))
        .map(question -> question.encode(share.key(), share.server()))
        .toList();
  }

  public void readQuestion(Bytes message) throws FormatException {
    ShareRequest.decode(message, share);
  }

  public Bytes powers() {
    return new MessageWriter()
        .allBelow(Collections.nCopies(share.pieces().size(), X), share.key().n())
        .toBytes();
  }

  public void readPowers(Bytes message) throws FormatException {
    new PiecePowers(share.key(), X).add(share.server(), message);
  }

  public Bytes proof() {
    return new PowerProof(Bytes.of(new byte[16]), Collections.nCopies(PowerProof.ROUNDS, X))
        .encode(share.key());
  }

  public void readProof(Bytes message) throws FormatException {
    PowerProof.decode(message, share.key());
  }
}
