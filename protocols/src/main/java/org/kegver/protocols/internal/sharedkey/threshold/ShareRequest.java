package org.kegver.protocols.internal.sharedkey.threshold;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.Quorum;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.internal.transport.remotekey.PaddingHash;
import org.kegver.protocols.internal.transport.remotekey.SignatureInput;
import org.kegver.protocols.internal.transport.remotekey.SignatureScheme;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.proof.FramedHash;

/**
 * What a client asks of a server.
 *
 * @param x the value to raise to the pieces
 * @param signature what x is the padding of, which is sent in its place; empty for a decryption
 * @param toProve empty to ask for the powers; else the pieces whose product the server is to prove
 */
record ShareRequest(BigInteger x, Optional<SignatureInput> signature, List<Integer> toProve) {
  /** This is far above the longest request, which has a 4096-bit value and 70 pieces. */
  static final int MAX_BYTES = 4096;

  private static final int KEY_ID_BYTES = 32;
  private static final int DECRYPT = 0;
  private static final int PKCS1 = 1;
  private static final int PSS = 2;

  /** Includes the witnesses, so a client with wrong ones is refused and blames no server. */
  static Bytes keyId(SharedPublicKey key) {
    FramedHash hash =
        FramedHash.label("shared/key")
            .addAll(List.of(key.n(), key.e(), key.g(), BigInteger.valueOf(key.threshold())))
            .add(BigInteger.valueOf(key.servers().size()))
            .addAll(key.witnesses());
    key.servers().forEach(hash::add);
    return hash.hash(KEY_ID_BYTES);
  }

  /** Whether the message is meant for a share of this epoch. */
  static boolean isFor(Bytes message, SharedPublicKey key) {
    return message.length() >= KEY_ID_BYTES && message.slice(0, KEY_ID_BYTES).equals(keyId(key));
  }

  ShareRequest proving(List<Integer> pieces) {
    return new ShareRequest(x, signature, pieces);
  }

  /** Names the server, so one that holds the wrong share refuses and is not taken for a liar. */
  Bytes encode(SharedPublicKey key, int server) {
    MessageWriter out = new MessageWriter().fixed(keyId(key)).small(server);
    if (signature.isEmpty()) {
      out.small(DECRYPT).below(x, key.n());
    } else {
      SignatureInput input = signature.orElseThrow();
      SignatureScheme scheme = input.scheme();
      out.small(scheme.isPss() ? PSS : PKCS1).text(scheme.hash().code());
      scheme.maskHash().ifPresent(mask -> out.text(mask.code()));
      out.bytes(input.digest()).bytes(input.salt());
    }
    out.small(toProve.size());
    toProve.forEach(out::small);
    return out.toBytes();
  }

  /** Reads a question for this share, and builds a signature's padded value itself. */
  static ShareRequest decode(Bytes message, KeyShare share) throws FormatException {
    FormatException.require(message.length() <= MAX_BYTES, "the request is too long");
    try {
      return MessageReader.whole(message, in -> read(in, share));
    } catch (InputException e) {
      throw new FormatException(e.getMessage());
    }
  }

  private static ShareRequest read(MessageReader in, KeyShare share) throws FormatException {
    SharedPublicKey key = share.key();
    FormatException.require(
        in.fixed(KEY_ID_BYTES).equals(keyId(key)),
        "its share is of another key or epoch than the client's");
    FormatException.require(
        in.small(Quorum.MAX_SERVERS) == share.server(), "its share is that of another server");
    int kind = in.small(PSS + 1);
    Optional<SignatureInput> signature =
        kind == DECRYPT ? Optional.empty() : Optional.of(readSignature(in, kind == PSS));
    BigInteger x =
        signature.isEmpty() ? in.below(key.n()) : signature.orElseThrow().padded(key.n());
    FormatException.require(
        Arithmetic.current().allCoprime(List.of(x), key.n()), "the value has no inverse");
    List<Integer> held = key.quorum().piecesOf(share.server());
    List<Integer> toProve =
        in.list(in.small(held.size() + 1), piece -> piece.small(key.witnesses().size()));
    FormatException.require(
        held.stream().filter(toProve::contains).toList().equals(toProve),
        "the pieces to prove are not its own, once each and in order");
    return new ShareRequest(x, signature, toProve);
  }

  private static SignatureInput readSignature(MessageReader in, boolean pss)
      throws FormatException {
    PaddingHash hash = readHash(in);
    Optional<PaddingHash> mask = pss ? Optional.of(readHash(in)) : Optional.empty();
    Bytes digest = in.bytes(MAX_BYTES);
    Bytes salt = in.bytes(MAX_BYTES);
    return new SignatureInput(new SignatureScheme(hash, mask, salt.length()), digest, salt);
  }

  private static PaddingHash readHash(MessageReader in) throws FormatException {
    return PaddingHash.named(in.text(MAX_BYTES))
        .orElseThrow(() -> new FormatException("the hash is unknown"));
  }
}
