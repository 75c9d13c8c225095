/**
 * Makes keys with verifiable randomness, and verifies them. Start at {@link org.kegver.Prover} and
 * {@link org.kegver.Verifier}.
 */
@NullMarked
package org.kegver;

import org.jspecify.annotations.NullMarked;
