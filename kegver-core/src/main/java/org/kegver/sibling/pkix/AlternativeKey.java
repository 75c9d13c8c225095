package org.kegver.sibling.pkix;

import java.util.List;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.format.Tag;

/**
 * Finds the second key of a hybrid request or certificate (subjectAltPublicKeyInfo of X.509). A
 * transcript is about the first key only.
 */
public final class AlternativeKey {
  private static final String TYPE = "2.5.29.72";

  /** RFC 2986, 4.1: the attributes follow the version, the subject and the key. */
  private static final int ATTRIBUTES_FIELD = 3;

  private AlternativeKey() {}

  /**
   * EJBCA takes the key from an attribute of the request. A profile that allows extension override
   * would also copy it from the requested extensions.
   */
  public static boolean isIn(Request request) throws FormatException {
    List<Der> info = request.signed().contents().items(Tag.SEQUENCE);
    if (info.size() <= ATTRIBUTES_FIELD) {
      return false;
    }
    for (Der attribute : info.get(ATTRIBUTES_FIELD).items(Tag.constructed(0))) {
      Fields fields = attribute.sequence();
      String type = fields.next().oid();
      if (type.equals(TYPE)) {
        return true;
      }
      if (type.equals(Oids.EXTENSION_REQUEST) || type.equals(Oids.MICROSOFT_EXTENSION_REQUEST)) {
        for (Der list : fields.last().items(Tag.SET)) {
          if (isIn(Extensions.decode(list))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  public static boolean isIn(Extensions extensions) {
    return extensions.all().stream().anyMatch(extension -> extension.type().equals(TYPE));
  }
}
