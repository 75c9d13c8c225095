/** What a client knows of the servers of a shared key. */
@NullMarked
package org.kegver.protocols.sibling.status;

import org.jspecify.annotations.NullMarked;
