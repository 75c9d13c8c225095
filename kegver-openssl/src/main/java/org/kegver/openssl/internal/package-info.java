/** Arithmetic on the system's OpenSSL, which core finds as a service. */
@NullMarked
package org.kegver.openssl.internal;

import org.jspecify.annotations.NullMarked;
