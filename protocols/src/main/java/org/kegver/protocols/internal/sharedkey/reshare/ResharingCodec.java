package org.kegver.protocols.internal.sharedkey.reshare;

import static org.kegver.sibling.base.FormatException.require;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.utf8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;
import org.kegver.protocols.internal.sharedkey.share.Quorum;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.format.UserFile;

/** The types ResharingPlan and ResharingRecord of docs/reference/resharing.md. */
public final class ResharingCodec {
  private ResharingCodec() {}

  static Bytes encode(ResharingPlan plan) {
    return sequence(
        integer(1),
        PublicKeyCodec.encode(plan.key()),
        encodeServers(plan.from()),
        encodeServers(plan.to()),
        integer(plan.to().threshold()),
        sequence(plan.dealers().stream().map(DerWriter::utf8).toList()),
        sequence(plan.to().clients().stream().map(PartyCertificate::der).toList()));
  }

  public static String pem(ResharingPlan plan) {
    return FileKind.RESHARING_PLAN.pem(encode(plan));
  }

  static String pem(ResharingRecord record) {
    return FileKind.RESHARING_RECORD.pem(
        sequence(
            integer(1),
            encode(record.plan()),
            PublicKeyCodec.encode(record.key()),
            sequence(record.signatures().stream().map(DerWriter::octets).toList())));
  }

  public static ResharingPlan readPlan(byte[] file) throws FormatException {
    return decodePlan(UserFile.read(file).one(FileKind.RESHARING_PLAN));
  }

  static ResharingRecord readRecord(byte[] file) throws FormatException {
    return decodeRecord(UserFile.read(file).one(FileKind.RESHARING_RECORD));
  }

  public static ResharingPlan decodePlan(Bytes der) throws FormatException {
    Fields fields = Der.strict(der).sequence().version1();
    SharedPublicKey key = PublicKeyCodec.decode(fields.next().encoded());
    try {
      Map<PartyCertificate, Address> from = decodeServers(fields.next());
      Map<PartyCertificate, Address> to = decodeServers(fields.next());
      int threshold =
          fields.next().integer("its threshold", Quorum.MIN_THRESHOLD, Quorum.MAX_SERVERS);
      List<String> dealers = new ArrayList<>();
      for (Der dealer : items(fields.next(), Quorum.MAX_SERVERS, "dealers")) {
        dealers.add(dealer.utf8());
      }
      List<PartyCertificate> clients =
          items(fields.last(), Cluster.MAX_CLIENTS, "clients").stream()
              .map(client -> PartyCertificate.decode(client.encoded()))
              .toList();
      int bits = key.n().bitLength();
      return new ResharingPlan(
          key,
          new Cluster(from, List.of(), key.threshold(), bits),
          new Cluster(to, clients, threshold, bits),
          dealers);
    } catch (InputException e) {
      throw new FormatException(e.getMessage());
    }
  }

  /** Reads the DER, and checks each signature that it holds. */
  public static ResharingRecord decodeRecord(Bytes der) throws FormatException {
    Fields fields = Der.strict(der).sequence().version1();
    ResharingPlan plan = decodePlan(fields.next().encoded());
    SharedPublicKey key = PublicKeyCodec.decode(fields.next().encoded());
    SharedPublicKey old = plan.key();
    require(
        List.of(key.n(), key.e(), key.g()).equals(List.of(old.n(), old.e(), old.g()))
            && key.servers().equals(plan.to().names())
            && key.threshold() == plan.to().threshold(),
        "it is damaged: its new public file does not fit its plan");
    List<Bytes> signatures = new ArrayList<>();
    for (Der signature : items(fields.last(), Quorum.MAX_SERVERS, "signatures")) {
      signatures.add(signature.octets());
    }
    ResharingRecord record = ResharingRecord.unsigned(plan, key).withAll(signatures);
    require(record.signatures().equals(signatures), "it is damaged: a signature does not verify");
    return record;
  }

  private static Bytes encodeServers(Cluster cluster) {
    return sequence(
        cluster.servers().stream()
            .map(server -> sequence(server.der(), utf8(cluster.address(server).toString())))
            .toList());
  }

  private static Map<PartyCertificate, Address> decodeServers(Der list) throws FormatException {
    Map<PartyCertificate, Address> servers = new HashMap<>();
    for (Der item : items(list, Quorum.MAX_SERVERS, "servers")) {
      Fields server = item.sequence();
      PartyCertificate certificate = PartyCertificate.decode(server.next().encoded());
      require(
          servers.put(certificate, Address.parse(server.last().utf8())) == null,
          "it names a server twice");
    }
    return servers;
  }

  private static List<Der> items(Der list, int most, String what) throws FormatException {
    List<Der> items = list.items(Tag.SEQUENCE);
    require(items.size() <= most, "it has more than " + most + " " + what);
    return items;
  }
}
