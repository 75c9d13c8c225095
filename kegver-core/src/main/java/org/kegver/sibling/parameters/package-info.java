/** What other modules may read of a CA's parameters. It depends on the public API. */
@NullMarked
package org.kegver.sibling.parameters;

import org.jspecify.annotations.NullMarked;
