/** Arithmetic on the system's OpenSSL, which core finds as a service. */
@NullMarked
package org.kegver.protocols.internal.openssl;

import org.jspecify.annotations.NullMarked;
