/** RSA paddings, certificates and JCA classes for a private key that is held elsewhere. */
@NullMarked
package org.kegver.protocols.internal.transport.remotekey;

import org.jspecify.annotations.NullMarked;
