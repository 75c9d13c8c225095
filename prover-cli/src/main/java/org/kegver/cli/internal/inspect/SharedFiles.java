package org.kegver.cli.internal.inspect;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.kegver.protocols.sibling.ClusterSummary;
import org.kegver.protocols.sibling.SharedKeySummary;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.FileKind;

/** Explains the files of a shared key. It never shows a secret, and never asks for a password. */
final class SharedFiles {
  private SharedFiles() {}

  static Explanation share(Bytes der) throws FormatException {
    SharedKeySummary.Share stored = SharedKeySummary.ofShare(der);
    SharedKeySummary key = stored.key();
    Explanation explanation =
        new Explanation(
                FileKind.SHARE,
                der,
                "This is one server's key share of an RSA key. It is secret: the key shares of any "
                    + key.quorum()
                    + " servers are together the private key. Alone, it cannot sign or decrypt.")
            .fact("Server", "server", stored.server())
            .fact("Pieces held", "piecesHeld", stored.piecesHeld())
            .fact("Has a password", "encrypted", stored.encrypted())
            .fact("Pieces checked", "piecesChecked", !stored.encrypted());
    return describe(explanation, key);
  }

  static Explanation publicKey(Bytes der) throws FormatException {
    SharedKeySummary key = SharedKeySummary.ofPublicKey(der);
    return describe(
        new Explanation(
            FileKind.SHARED_PUBLIC_KEY,
            der,
            "This is the public part of a shared RSA key, which any "
                + key.quorum()
                + " servers can use together. It holds no secret. A client needs it to check each server's answer."),
        key);
  }

  static Explanation bare(FileKind kind, Bytes der) throws FormatException {
    boolean secret = kind == FileKind.BARE_SHARE;
    List<BigInteger> fields = Der.lenient(der).integers();
    return new Explanation(
            kind,
            der,
            (secret
                    ? "This is a secret key share of an RSA key"
                    : "This is the public part of a shared RSA key")
                + " in the bare format of Malkin, Wu and Boneh. KEGVER cannot use it without its own"
                + " wrapper, which names the servers and the threshold.")
        .fact("Key bits", "bits", fields.get(1).bitLength())
        .fact(
            secret ? "Pieces held" : "Pieces in all",
            secret ? "piecesHeld" : "pieces",
            fields.size() - (secret ? 4 : 5));
  }

  static Explanation cluster(ClusterSummary cluster) {
    return new Explanation(
            "cluster",
            "This is the configuration of a cluster: the servers that share an RSA key, of which any "
                + cluster.quorum()
                + " can use it, and the clients that may ask them to. It holds no"
                + " secret, but whoever can change it on a server decides whom that server trusts.")
        .fact("Key bits", "bits", cluster.bits())
        .fact("Threshold", "threshold", cluster.threshold())
        .line("Server", cluster.servers())
        .line("Client", cluster.clients())
        .fields(
            new Json()
                .put("servers", cluster.serverNames())
                .put("clients", cluster.clients().stream().map(ClusterSummary.Party::name).toList())
                .put(
                    "parties",
                    Stream.concat(cluster.servers().stream(), cluster.clients().stream())
                        .map(SharedFiles::party)
                        .toList()))
        .fact("Fingerprint", "fingerprint", cluster.fingerprint())
        .meaning(
            Stream.concat(
                    Stream.of(
                        "The fingerprint must be the same on every server. It covers the servers' certificates, the threshold and the bits, and not addresses or clients."),
                    cluster.privacyLimit().stream())
                .toArray(String[]::new));
  }

  private static Json party(ClusterSummary.Party party) {
    return new Json()
        .put("name", party.name())
        .put("fingerprint", party.fingerprint())
        .put("address", party.address());
  }

  private static Explanation describe(Explanation explanation, SharedKeySummary key) {
    return explanation
        .fact("Key bits", "bits", key.bits())
        .fact("Exponent", "exponent", key.exponent())
        .fact("Key hash", "keyHash", key.keyHash())
        .fact("Epoch", "epoch", key.epoch())
        .fact("Threshold", "threshold", key.threshold())
        .line("Servers", String.join(", ", key.servers()))
        .fields(new Json().put("servers", key.servers()))
        .fact("Pieces in all", "pieces", key.pieces())
        .notProved(
            "That the servers made the key together. A dealer who knew the primes could write the same file.");
  }
}
