package org.cesecore.certificates.ca;

/** The issuing CA. We call it only by reflection, since its versions differ. */
public interface CA {}
