/** What the checks for weak and blocked keys report. */
@NullMarked
package org.kegver.ca.sibling.keys;

import org.jspecify.annotations.NullMarked;
