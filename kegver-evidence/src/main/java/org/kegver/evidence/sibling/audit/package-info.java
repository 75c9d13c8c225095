/** Finding the certificates that were issued without good evidence. */
@NullMarked
package org.kegver.evidence.sibling.audit;

import org.jspecify.annotations.NullMarked;
