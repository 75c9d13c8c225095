/**
 * Talks to the service and keeps a certificate folder. Start at {@link CertificateFolder} to enroll
 * and renew, and at {@link ServiceClient} for every other call. The library uses {@link
 * KeptCertificate}.
 */
@NullMarked
package org.kegver.client.sibling;

import org.jspecify.annotations.NullMarked;
