/** A shared RSA key: its public part, the shares, and who holds which piece. */
@NullMarked
package org.kegver.protocols.internal.sharedkey.share;

import org.jspecify.annotations.NullMarked;
