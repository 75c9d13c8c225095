/** The exceptions for a peer that fails and for a peer that cheats. */
@NullMarked
package org.kegver.protocols.sibling.failure;

import org.jspecify.annotations.NullMarked;
