package org.kegver.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.Extension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.Report;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.WrittenLedger;
import org.kegver.evidence.sibling.ledger.WrittenLedger.Enrolled;
import org.kegver.evidence.sibling.pack.AuditPeriod;
import org.kegver.evidence.sibling.pack.PackWriter;
import org.kegver.sibling.base.Text;

/**
 * Writes and audits a large pack, each in a heap of 256 MB, and compares the audit's rate with that
 * of {@code kegver verify} on the same requests.
 *
 * <p>Proving is slow, so only some keys are made. Each further enrollment renews one with its first
 * request, as the service allows, and the audit verifies that whole transcript again.
 */
final class PackTrial {
  private static final int COUNT = Integer.getInteger("kegver.trial.enrollments", 100_000);
  private static final int KEYS = Integer.getInteger("kegver.trial.keys", 100);
  private static final String TYPE = System.getProperty("kegver.trial.key-type", "rsa-2048");

  /** So many keys renew in turn, since a zip would shrink a request that follows itself. */
  private static final int IN_TURN = 5;

  /** Shorter runs mostly measure the start of a process. */
  private static final int LONG_RUN = 10_000;

  /** Keeps the rows in a file, as the service keeps them in its database. */
  private static final class LedgerOnDisk extends WrittenLedger {
    private record Place(String kind, long offset, int length) {}

    private final List<Place> places = new ArrayList<>();
    private final RandomAccessFile file;

    LedgerOnDisk(RandomAccessFile file) {
      this.file = file;
    }

    @Override
    protected void store(LedgerEntry entry) {
      try {
        byte[] body = entry.body().getBytes(UTF_8);
        places.add(new Place(entry.kind().intern(), file.getFilePointer(), body.length));
        file.write(body);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      if (size % 256 == 0) {
        sign();
      }
    }

    @Override
    public List<LedgerEntry> rowsAfter(long seq, int limit) {
      List<LedgerEntry> page = new ArrayList<>();
      try {
        for (Place place : places.subList((int) seq, (int) seq + limit)) {
          byte[] body = new byte[place.length];
          file.seek(place.offset);
          file.readFully(body);
          page.add(
              new LedgerEntry(seq + page.size() + 1, now, place.kind, new String(body, UTF_8)));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return page;
    }
  }

  @Test
  @Timeout(value = 240, unit = TimeUnit.MINUTES)
  void auditsAtNearlyTheRateOfVerifying(@TempDir Path folder) throws Exception {
    String kegver = "org.kegver.cli.internal.KegverMain ";
    run(folder, "-Xmx256m " + PackTrial.class.getName() + " " + COUNT + " " + KEYS + " " + TYPE);
    System.out.print(Files.readString(folder.resolve("out.txt")));
    double audit =
        run(
            folder,
            "-Xmx256m "
                + kegver
                + "audit --pack pack.zip --ledger-key ledger.pem --ca-cert ca.pem --report report.html issued.pem");
    assertThat(Files.readString(folder.resolve("out.txt")))
        .contains("passed: ", Text.count(COUNT, "request"), Text.count(COUNT, "certificate"));
    double verify =
        run(folder, kegver + "verify --params params.pem --at " + Vectors.TIME + " requests");

    System.out.printf(
        "%d enrollments of %d %s keys: audit %.1f/s, verify %.1f/s, ratio %.2f%n",
        COUNT, KEYS, TYPE, COUNT / audit, COUNT / verify, verify / audit);
    if (COUNT >= LONG_RUN && TYPE.startsWith("rsa")) {
      assertThat(verify / audit).isGreaterThanOrEqualTo(0.8);
    }
  }

  /** Writes the ledger, its pack and the CA's files into the working folder. */
  public static void main(String[] arguments) throws Exception {
    Files.writeString(Path.of("params.pem"), TestCa.paramsPem());
    Files.writeString(Path.of("ca.pem"), TestCa.caCertificatePem());
    Files.createDirectory(Path.of("requests"));
    try (RandomAccessFile rows = new RandomAccessFile("rows", "rw");
        Writer issued = Files.newBufferedWriter(Path.of("issued.pem"))) {
      LedgerOnDisk ledger = new LedgerOnDisk(rows);
      ledger.start();
      int count = Integer.parseInt(arguments[0]);
      int keys = Integer.parseInt(arguments[1]);
      List<Enrolled> recent = new ArrayList<>();
      int made = 0;
      for (int i = 0; i < count; i++) {
        long seq;
        Enrolled used;
        if (made < keys && (made < IN_TURN || (long) i * keys >= (long) made * count)) {
          used = enroll(ledger, "code-" + made++, KeyType.of(arguments[2]), count);
          seq = used.seq();
          recent.add(used);
          recent.subList(0, Math.max(0, recent.size() - IN_TURN)).clear();
        } else {
          used = recent.get(i % recent.size());
          Report report = used.key().report();
          seq =
              ledger.decide(
                  used.requester(), used.key().request(), report, report, Optional.of(used.seq()));
          Files.createLink(
              Path.of("requests", "again-" + i), Path.of("requests", used.requester()));
        }
        // An extension under the OID for examples makes each certificate differ.
        Extension number =
            new Extension(
                new ASN1ObjectIdentifier("2.999.1"), false, new ASN1Integer(i).getEncoded());
        String pem = TestCa.certificatePem(used.key(), TestCa.SUBJECT, number);
        ledger.issue(seq, pem);
        issued.write(pem);
      }
      Checkpoint head = ledger.sign();
      Files.writeString(Path.of("ledger.pem"), Checkpoint.keyPem(head.key()));
      long began = System.nanoTime();
      new PackWriter(ledger, AuditPeriod.parse("2026-01-01", "2026-12-31"), 1, head.seq())
          .write(head.seq(), Files.newOutputStream(Path.of("pack.zip")));
      System.out.printf(
          "wrote %d MB in %.1f s%n",
          Files.size(Path.of("pack.zip")) >> 20, (System.nanoTime() - began) / 1e9);
    }
    Files.delete(Path.of("rows"));
  }

  private static Enrolled enroll(WrittenLedger ledger, String requester, KeyType type, int uses)
      throws IOException {
    ledger.code(requester, uses);
    Prover.Pending share = ledger.prover(type).commit();
    Prover.Result key = share.finish(ledger.ticket(requester, share, 1));
    Files.write(Path.of("requests", requester), key.request());
    return ledger.allow(requester, key);
  }

  /** Runs a JVM, and returns its seconds. */
  private static double run(Path folder, String line) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path")));
    command.addAll(List.of(Programs.words(line)));
    long began = System.nanoTime();
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("out.txt").toFile())
            .start();
    try {
      int status = process.waitFor();
      assertThat(status).as(Files.readString(folder.resolve("out.txt"))).isZero();
    } finally {
      process.destroy();
    }
    return (System.nanoTime() - began) / 1e9;
  }
}
