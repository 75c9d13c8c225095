/** What {@code kegver offload bench} measures and reports. */
@NullMarked
package org.kegver.protocols.internal.offload.bench;

import org.jspecify.annotations.NullMarked;
