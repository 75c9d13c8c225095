package org.kegver.tests.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.tests.fuzz.Parser.FORMAT;
import static org.kegver.tests.fuzz.Parser.INPUT;
import static org.kegver.tests.fuzz.Parser.NEVER;
import static org.kegver.tests.fuzz.Parser.assertSame;
import static org.kegver.tests.fuzz.Seeds.der;
import static org.kegver.tests.fuzz.Seeds.shared;

import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.kegver.Edits;
import org.kegver.Seeded;
import org.kegver.Vectors;
import org.kegver.protocols.internal.experimental.UnbalancedCodec;
import org.kegver.protocols.internal.offload.Call;
import org.kegver.protocols.internal.offload.Keys;
import org.kegver.protocols.internal.offload.OffloadMethod;
import org.kegver.protocols.internal.offload.Power;
import org.kegver.protocols.internal.offload.RsaKeyFiles;
import org.kegver.protocols.internal.offload.ServerEndpoint;
import org.kegver.protocols.internal.offload.client.OffloadConfig;
import org.kegver.protocols.internal.sharedkey.ceremony.HandOverLog;
import org.kegver.protocols.internal.sharedkey.channel.Frames;
import org.kegver.protocols.internal.sharedkey.cluster.ClusterFile;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.reshare.ResharingCodec;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;
import org.kegver.protocols.internal.sharedkey.share.Samples;
import org.kegver.protocols.internal.sharedkey.share.ShareCodec;
import org.kegver.protocols.internal.sharedkey.threshold.Questions;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.setup.SetupStatement;

/** The files of protocols, and its messages that stand alone. Nothing here opens a connection. */
final class SharedParsers {
  private static final List<String> SERVERS = List.of("a", "b", "c");

  private SharedParsers() {}

  /** A share of the shortest key that is read. */
  static Bytes smallShare() {
    return ShareCodec.encode(Samples.deal(256, 2, SERVERS).get(0), null, Seeded.random("unused"));
  }

  static List<Parser> keys() {
    PartyCertificate certificate = PartyCertificate.read(shared("alice.crt").toArray());
    Bytes share = smallShare();
    Bytes rsa = Bytes.of(Keys.JDK.getEncoded());
    Bytes rsaPublic = der(shared("public.pem"));
    return List.of(
        Parser.ofDer(
            "share", INPUT, file -> ShareCodec.read(file.toArray()).open(null), List.of(share)),
        Parser.ofDer(
            "shared public key",
            FORMAT,
            file -> assertSame(PublicKeyCodec.encode(PublicKeyCodec.decode(file)), file),
            List.of(Edits.at(share, "1"))),
        Parser.ofDer(
            "resharing plan", FORMAT, ResharingCodec::decodePlan, List.of(reshared("plan.pem"))),
        Parser.ofDer(
            "resharing record",
            FORMAT,
            ResharingCodec::decodeRecord,
            List.of(reshared("dave/resharing.pem"))),
        Parser.ofDer(
            "setup statement",
            FORMAT,
            SetupStatement::decode,
            List.of(der(Seeds.resource("prover-cli", "samples/witness-v1/ca-statement.pem")))),
        Parser.ofDer(
            "certificate",
            INPUT,
            file -> PartyCertificate.read(file.toArray()),
            List.of(certificate.der())),
        Parser.ofDer(
            "TLS key",
            INPUT,
            file -> PartyIdentity.read(file.toArray(), List.of()),
            List.of(der(shared("tls-key.pem")))),
        Parser.ofDer(
            "unbalanced key",
            INPUT,
            file -> UnbalancedCodec.read(file.toArray()).open(null),
            List.of(der(Seeds.unbalanced("key.pem")))),
        Parser.ofDer(
            "RSA key",
            INPUT,
            file -> RsaKeyFiles.privateKey(file.toArray(), () -> new char[1]),
            List.of(rsa, Edits.content(Edits.at(rsa, "2")))),
        Parser.ofDer(
            "RSA public key",
            INPUT,
            file -> FormatException.asInput(() -> RsaKeyFiles.publicKey(file.toArray())),
            List.of(
                rsaPublic,
                DerWriter.integers(List.of(Keys.N, Keys.PUBLIC.e())),
                certificate.der())));
  }

  static List<Parser> texts(Path folder) {
    PartyCertificate certificate = PartyCertificate.read(shared("alice.crt").toArray());
    return List.of(
        new Parser(
            "cluster.conf",
            INPUT,
            file -> {
              List<PartyCertificate> clients = ClusterFile.read(file.toArray()).clients();
              ClusterFile.withClients(
                  file.toArray(), clients.stream().map(PartyCertificate::name).toList(), List.of());
            },
            List.of(shared("cluster.conf"))),
        Parser.ofText(
            "address",
            INPUT,
            text -> ServerEndpoint.parse(text, file -> certificate),
            "a.crt=a.example:7101",
            "a/b.crt=[2001:db8::1]:1",
            "a=192.0.2.1:65535"),
        new Parser(
            "hand-overs.jsonl",
            NEVER,
            file -> {
              HandOverLog log =
                  new HandOverLog(new SharedKeyFolder(folder), "laptop", Vectors.CLOCK);
              Files.write(log.file(), file.toArray());
              log.runs();
            },
            List.of(shared("hand-overs.jsonl"))),
        Parser.ofText(
            "offload.conf",
            INPUT,
            text -> {
              Files.writeString(folder.resolve(OffloadConfig.FILE), text);
              OffloadConfig.read(folder);
            },
            "kegver-offload 1 # a\nserver a.crt\nserver b.crt=b:1\nkey k\npassword-file p\n"
                + "server-learns one-share\nfallback local\ntimeout 5\n"));
  }

  static List<Parser> messages() {
    Questions server = new Questions(Samples.deal(1024, 2, SERVERS).get(0));
    List<Parser> all =
        new ArrayList<>(
            List.of(
                new Parser("question", FORMAT, server::readQuestion, server.questions()),
                new Parser("powers", FORMAT, server::readPowers, List.of(server.powers())),
                new Parser("proof of a power", FORMAT, server::readProof, List.of(server.proof())),
                new Parser(
                    "gRPC frame",
                    NEVER,
                    message ->
                        Frames.readAndWrite(message).ifPresent(again -> assertSame(again, message)),
                    List.of(Bytes.fromHex("0100")))));
    BigInteger two = BigInteger.TWO;
    BigInteger odd = BigInteger.valueOf(101);
    List<Call> calls =
        List.of(
            new Call.Powers(List.of(two), two, odd),
            new Call.Powers(List.of(two, two), two, odd),
            new Call.MultiPowers(Collections.nCopies(2, new Power(two, two, odd))),
            new Call.SentKey(Keys.KEY, List.of(two)),
            new Call.SentKey(Keys.KEY, List.of(two, two)),
            new Call.HeldKey(Keys.PUBLIC, List.of(two)));
    for (Call call : calls) {
      OffloadMethod method = OffloadMethod.of(call);
      all.add(
          new Parser(
              method.name(),
              FORMAT,
              request -> serve(method.readCall(request)),
              List.of(OffloadMethod.writeCall(call))));
    }
    Call asked = calls.get(2);
    all.add(
        new Parser(
            "results",
            FORMAT,
            answer ->
                assertSame(
                    OffloadMethod.writeResults(asked, OffloadMethod.readResults(asked, answer)),
                    answer),
            List.of(OffloadMethod.writeResults(asked, List.of(two, two)))));
    return all;
  }

  private static Bytes reshared(String name) {
    return der(Seeds.resource("protocols", "samples/reshare-v1/" + name));
  }

  /** Whatever was let in can be computed. Only the cheap calls are tried. */
  private static void serve(Call call) throws FormatException {
    if (call instanceof Call.Complete complete && call.modulus(0).bitLength() <= 256) {
      assertThat(complete.compute(0)).isNotNegative().isLessThan(call.modulus(0));
    }
    OffloadMethod.of(call).readCall(OffloadMethod.writeCall(call));
  }
}
