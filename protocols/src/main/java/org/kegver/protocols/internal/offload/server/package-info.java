/** The crypto server: its gRPC services, client access, fair queue, workers and metrics. */
@NullMarked
package org.kegver.protocols.internal.offload.server;

import org.jspecify.annotations.NullMarked;
