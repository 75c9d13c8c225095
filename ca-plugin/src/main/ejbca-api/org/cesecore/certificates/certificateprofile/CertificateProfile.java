package org.cesecore.certificates.certificateprofile;

/** A certificate profile, which knows neither its name nor its id. We call nothing on it. */
public abstract class CertificateProfile {}
