/** The statements of a joint setup, and what they show to someone who trusts the witness. */
@NullMarked
package org.kegver.sibling.setup;

import org.jspecify.annotations.NullMarked;
