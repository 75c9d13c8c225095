/** RSA's paddings and the JCA's classes, for a private key that is somewhere else. */
@NullMarked
package org.kegver.protocols.internal.transport.remotekey;

import org.jspecify.annotations.NullMarked;
