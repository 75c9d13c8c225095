/** What can be told from a public key alone. */
@NullMarked
package org.kegver.ca.internal.keys;

import org.jspecify.annotations.NullMarked;
