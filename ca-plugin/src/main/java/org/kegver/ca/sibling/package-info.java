/** The rules that turn a verdict into a decision, for the gate, the service and the command. */
@NullMarked
package org.kegver.ca.sibling;

import org.jspecify.annotations.NullMarked;
