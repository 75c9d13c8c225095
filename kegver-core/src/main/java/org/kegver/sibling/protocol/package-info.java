/** What the protocol's own types hold, for the modules that record or explain them. */
@NullMarked
package org.kegver.sibling.protocol;

import org.jspecify.annotations.NullMarked;
