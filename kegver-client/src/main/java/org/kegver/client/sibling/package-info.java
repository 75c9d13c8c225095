/** What the command uses of the client. */
@NullMarked
package org.kegver.client.sibling;

import org.jspecify.annotations.NullMarked;
