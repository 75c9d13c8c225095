/** Generation by three or more servers (Malkin, Wu and Boneh), and naming a cheater. */
@NullMarked
package org.kegver.protocols.internal.sharedkey.multiparty;

import org.jspecify.annotations.NullMarked;
