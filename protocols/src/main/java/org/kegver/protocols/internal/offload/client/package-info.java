/** The offload client: settings, trust levels, blinding, a checking pool, and the benchmark. */
@NullMarked
package org.kegver.protocols.internal.offload.client;

import org.jspecify.annotations.NullMarked;
