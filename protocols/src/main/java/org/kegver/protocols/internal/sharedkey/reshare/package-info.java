/** Resharing: the same key on new shares, and a server's durable switch to them. */
@NullMarked
package org.kegver.protocols.internal.sharedkey.reshare;

import org.jspecify.annotations.NullMarked;
