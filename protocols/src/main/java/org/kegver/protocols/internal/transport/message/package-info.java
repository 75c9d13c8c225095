/** Messages between parties: the channel interface, framing, and the encoding of fields. */
@NullMarked
package org.kegver.protocols.internal.transport.message;

import org.jspecify.annotations.NullMarked;
