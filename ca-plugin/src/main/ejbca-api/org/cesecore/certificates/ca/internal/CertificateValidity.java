package org.cesecore.certificates.ca.internal;

/** A certificate's dates. We call nothing on it. */
public abstract class CertificateValidity {}
