/** What a protocol knows of the network: a channel, its messages and its failures. */
@NullMarked
package org.kegver.protocols.internal.transport.message;

import org.jspecify.annotations.NullMarked;
