/** The standard types around a transcript: requests, certificates, keys and names. */
@NullMarked
package org.kegver.sibling.pkix;

import org.jspecify.annotations.NullMarked;
