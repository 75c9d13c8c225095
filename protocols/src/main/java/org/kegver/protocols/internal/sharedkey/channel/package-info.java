/** The channel between the servers of a cluster, over gRPC. */
@NullMarked
package org.kegver.protocols.internal.sharedkey.channel;

import org.jspecify.annotations.NullMarked;
