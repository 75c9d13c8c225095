/** The joint setup, in which a CA and a witness make parameters whose trapdoor nobody has. */
@NullMarked
package org.kegver.protocols.internal.sharedkey.setup;

import org.jspecify.annotations.NullMarked;
