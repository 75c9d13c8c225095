/** gRPC over mutual TLS between parties who know each other's certificates. */
@NullMarked
package org.kegver.protocols.internal.transport.tls;

import org.jspecify.annotations.NullMarked;
