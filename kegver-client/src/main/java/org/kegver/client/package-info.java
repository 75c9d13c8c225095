/**
 * Gives a Java application a TLS certificate from a KEGVER service, and renews it without a
 * restart. Start at {@link org.kegver.client.RenewingCertificate}.
 */
@NullMarked
package org.kegver.client;

import org.jspecify.annotations.NullMarked;
