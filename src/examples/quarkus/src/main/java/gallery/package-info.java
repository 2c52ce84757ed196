/** A gallery that resizes its images in the background. */
@NullMarked
package gallery;

import org.jspecify.annotations.NullMarked;
