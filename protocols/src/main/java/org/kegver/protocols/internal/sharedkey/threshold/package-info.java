/** Using a shared key: the server of a share, and the client that combines the servers' answers. */
@NullMarked
package org.kegver.protocols.internal.sharedkey.threshold;

import org.jspecify.annotations.NullMarked;
