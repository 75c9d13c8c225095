/** The paper's section 1.2: the CA's part, played by a user against a key generator. */
@NullMarked
package org.kegver.evidence.internal.generator;

import org.jspecify.annotations.NullMarked;
