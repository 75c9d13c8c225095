/** The offload client: its settings, trust levels, blinding, and a pool that checks results. */
@NullMarked
package org.kegver.protocols.internal.offload.client;

import org.jspecify.annotations.NullMarked;
