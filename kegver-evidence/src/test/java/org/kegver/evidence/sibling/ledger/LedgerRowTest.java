package org.kegver.evidence.sibling.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/** The stored text of rows, and what their reader refuses. In these sources, ' stands for ". */
class LedgerRowTest {
  private static final String CERTIFICATE =
      "{'enrollment':6,'issuer':'ca','serial':'0A','certificate':'AQI=','chain':['Aw==']}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      'enrollment':6 | 'enrollment':'6'    | enrollment
      'enrollment':6 | 'enrollment':6.0    | enrollment
      'enrollment':6 | 'enrollment':null   | enrollment
      'enrollment':6 | 'other':6           | enrollment
      :6             | :9223372036854775808 | enrollment
      'issuer':'ca'  | 'issuer':7          | issuer
      'issuer':'ca'  | 'issuer':true       | issuer
      'issuer':'ca'  | 'issuer':null       | issuer
      'issuer':'ca'  | 'other':'ca'        | issuer
      'AQI='         | 'secret!'           | certificate
      'AQI='         | 1234                | certificate
      ['Aw==']       | [null]              | chain
      ['Aw==']       | 'Aw=='              | chain
      'serial'       | 'issuer'            | not JSON
      ]}             | ]} {}               | not JSON
      """)
  void nothingIsConvertedOrLeftOut(String good, String bad, String message) {
    assertThatThrownBy(
            () -> entry("certificate", CERTIFICATE.replace(good, bad)).read(LedgerRow.Issued.class))
        .isInstanceOf(FormatException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("secret");
  }

  @Test
  void unknownKindsActionsAndFieldsArePassedOver() throws FormatException {
    assertThat(entry("later", "{}").read(LedgerRow.Issued.class)).isEmpty();
    assertThat(entry("action", "{'action':'later'}").read(LedgerAction.Backup.class)).isEmpty();
    assertThat(
            entry("certificate", CERTIFICATE.replace("{", "{'later':[null],"))
                .readAs(LedgerRow.Issued.class)
                .json())
        .hasToString(json(CERTIFICATE));
  }

  @Test
  void aPolicyKeepsTheTextByWhichAChangeIsNoticed() throws FormatException {
    String start = "{'keyTypes':['ec-p256'],'maxTicketAge':'PT720H',";
    for (String body :
        List.of(
            start
                + "'maxAttempt':10,'maxNewKeys':10,'maxKeyAge':'PT17520H','offlineRoutes':[],'blocklist':'00'}",
            start + "'maxAttempt':null,'requireTicket':false,'offlineRoutes':['import']}")) {
      assertThat(entry("policy", body).readAs(LedgerRow.PolicyVersion.class).json())
          .hasToString(json(body));
    }
  }

  @Test
  void anActionIsNamedAfterItsActorAndStaysPrintable() throws FormatException {
    LedgerRow row =
        new LedgerAction.DistrustParameters("a", "f", Instant.EPOCH, "x\n" + (char) 0x202e);
    LedgerEntry entry = LedgerEntry.of(1, Instant.EPOCH, row);

    assertThat(entry.kind()).isEqualTo("action");
    assertThat(entry.body())
        .isEqualTo(
            json(
                "{'actor':'a','action':'distrust-parameters','fingerprint':'f','from':'1970-01-01T00:00:00Z','reason':'x\\"
                    + "u000a\\"
                    + "u202e'}"));
    assertThat(entry.readAs(LedgerAction.DistrustParameters.class)).isEqualTo(row);
  }

  @Test
  void anImportedRecordKeepsItsIdentity() throws FormatException {
    String line =
        json(
            "{'version':1,'time':'2026-12-25T12:00:00.120Z','profile':null,'profileMode':'audit','subject':'CN=é\\"
                + "u000a','keyHash':null,"
                + "'verdict':null,'decision':'allowed','reason':'r','transcriptHash':null,'mode':null,'request':null,'receipt':false,'findings':['roca'],'durationMs':3}");
    Bytes identity = Bytes.utf8(line).sha256();

    assertThat(PluginRecord.read(line).identity()).isEqualTo(identity);
    assertThat(
            PluginRecord.read(
                    line.replace(json("'profile':null"), json("'omittedRequest':null,'later':1")))
                .identity())
        .isEqualTo(identity);
  }

  @Test
  void aCheckpointHoldsNothingThatIsNotSigned() throws IOException {
    Checkpoint signed = Checkpoint.sign(1, LedgerEntry.GENESIS, Instant.EPOCH, LedgerEntry.GENESIS);
    String line = signed.json().toString();

    assertThat(read(line)).containsExactly(signed);
    assertThatThrownBy(() -> read(line.replace("{", json("{'note':1,"))))
        .hasMessageContaining("does not belong");
    assertThatThrownBy(() -> read(line.replace("00Z", "00.0001Z")))
        .hasMessageContaining("the field time");
    assertThatThrownBy(() -> read(line.replace(json("'version':1"), json("'version':2"))))
        .hasMessageContaining("version is not 1");
    assertThatThrownBy(() -> read("\n" + "x".repeat(20 << 20)))
        .hasMessageContainingAll("line 2", "longer than 8 MiB");
  }

  private static List<Checkpoint> read(String file) throws IOException {
    List<Checkpoint> all = new ArrayList<>();
    Checkpoint.readAll(new ByteArrayInputStream(Bytes.utf8(file).toArray()), all::add);
    return all;
  }

  private static LedgerEntry entry(String kind, String body) {
    return new LedgerEntry(1, Instant.EPOCH, kind, json(body));
  }

  private static String json(String text) {
    return text.replace('\'', '"');
  }
}
