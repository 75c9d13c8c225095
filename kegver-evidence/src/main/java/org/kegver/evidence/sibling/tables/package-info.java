/** Lists of devices that operators write, and CSV that they open in a spreadsheet. */
@NullMarked
package org.kegver.evidence.sibling.tables;

import org.jspecify.annotations.NullMarked;
