/** Who signs certificates. */
@NullMarked
package org.kegver.web.internal.issuer;

import org.jspecify.annotations.NullMarked;
