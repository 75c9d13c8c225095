/** The steps of shared RSA key generation that are the same for any number of servers. */
@NullMarked
package org.kegver.protocols.internal.sharedkey.keygen;

import org.jspecify.annotations.NullMarked;
