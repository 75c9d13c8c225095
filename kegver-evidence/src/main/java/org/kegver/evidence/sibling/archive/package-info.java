/** The zip file that proves one enrollment offline. */
@NullMarked
package org.kegver.evidence.sibling.archive;

import org.jspecify.annotations.NullMarked;
