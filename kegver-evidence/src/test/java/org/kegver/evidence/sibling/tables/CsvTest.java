package org.kegver.evidence.sibling.tables;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
  @Test
  void aRowIsOneLineOfQuotedCells() {
    assertThat(Csv.row(List.of("CN=a,O=\"b\"", "", "x\r\ny")))
        .isEqualTo("\"CN=a,O=\"\"b\"\"\",\"\",\"x\\" + "u000d\\" + "u000ay\"\r\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"=1+1", "+1", "-1", "@SUM(A1)", "  =1", "＝1"})
  void noCellIsAFormula(String formula) {
    assertThat(Csv.row(List.of(formula, "CN=a;" + formula)))
        .isEqualTo("\"'" + formula + "\",\"CN=a;'" + formula + "\"\r\n");
  }
}
