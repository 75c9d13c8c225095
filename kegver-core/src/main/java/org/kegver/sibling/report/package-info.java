/** A report in the form that the command and the service both print. */
@NullMarked
package org.kegver.sibling.report;

import org.jspecify.annotations.NullMarked;
