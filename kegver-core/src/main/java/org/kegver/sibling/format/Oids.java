package org.kegver.sibling.format;

/** The object identifiers of section 3, and those of the standards around it. */
public final class Oids {
  private static final String KEGVER = "1.2.840.113556.1.8000.2554.60492.19157.18354.16686.33555";

  public static final String TRANSCRIPT = KEGVER + ".1";
  public static final String RECEIPT = KEGVER + ".2";
  public static final String ATTESTATION = "1.2.840.113549.1.9.16.2.59";
  public static final String EXTENSION_REQUEST = "1.2.840.113549.1.9.14";
  public static final String MICROSOFT_EXTENSION_REQUEST = "1.3.6.1.4.1.311.2.1.14";
  public static final String SUBJECT_ALT_NAME = "2.5.29.17";
  public static final String ALTERNATIVE_KEY = "2.5.29.72";
  public static final String BASIC_CONSTRAINTS = "2.5.29.19";
  public static final String RSA = "1.2.840.113549.1.1.1";
  public static final String RSA_PSS = "1.2.840.113549.1.1.10";
  public static final String EC = "1.2.840.10045.2.1";
  public static final String DSA = "1.2.840.10040.4.1";
  public static final String ED25519 = "1.3.101.112";

  private Oids() {}
}
