package org.kegver.web.internal.pages;

import java.util.ArrayList;
import java.util.List;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.enroll.Revocations;
import org.kegver.web.internal.issuer.CaKeys;
import org.kegver.web.internal.issuer.Issuer;
import org.kegver.web.internal.issuer.IssuingCas;
import org.kegver.web.internal.issuer.PublicPorts;
import org.springframework.stereotype.Component;

/** The overview's warnings about a CA that cannot issue, or a revocation that has no effect. */
@Component
record IssuerAttention(
    Issuer issuer, IssuingCas cas, CaKeys keys, PublicPorts ports, Revocations revocations) {

  List<Attention> items() {
    List<Attention> items = new ArrayList<>();
    issuer.obstacle().ifPresent(why -> items.add(bad("No certificate can be issued", why)));
    for (IssuingCas.Ca ca : cas.inUse()) {
      if (ca.isBuiltIn() && !keys.has(ca.id())) {
        items.add(
            bad(
                "An earlier CA has no CRL",
                "The key of %s is gone, and its certificates last until %s. To revoke them, put it into %s in the data folder, and restart."
                    .formatted(
                        Text.printable(ca.certificate().getSubjectX500Principal().getName()),
                        PageText.time(ca.lastExpiry()),
                        CaKeys.keptKeyFile(ca.id()))));
      }
    }
    for (int port : ports.lost()) {
      items.add(
          bad(
              "Another program has port " + port,
              "Certificates name that port for their CRL. The service opens it once it is free."));
    }
    for (long enrollment : revocations.uncutLines()) {
      items.add(
          new Attention(
              "bad",
              "A compromised key's renewals are not revoked",
              "The key of enrollment "
                  + enrollment
                  + " was marked alone. Mark it again, with or without the rest of its line of renewals.",
              "/enrollments/" + enrollment));
    }
    return items;
  }

  private static Attention bad(String title, String note) {
    return new Attention("bad", title, note, "");
  }
}
