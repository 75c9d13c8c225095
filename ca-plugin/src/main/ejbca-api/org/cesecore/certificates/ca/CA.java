package org.cesecore.certificates.ca;

/** The issuing CA. We call nothing on it. */
public interface CA {}
