/** The two hooks that put the gate inside EJBCA. EJBCA stores their class names. */
@NullMarked
package org.kegver.ca.ejbca;

import org.jspecify.annotations.NullMarked;
