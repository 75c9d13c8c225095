/** The checks that need only the public key: known weaknesses and blocklists. */
@NullMarked
package org.kegver.ca.internal.keys;

import org.jspecify.annotations.NullMarked;
