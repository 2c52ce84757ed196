package dev.sluice.outbound;

import dev.sluice.job.Refusal;

/** JSON can spell half of a surrogate pair, which UTF-8 cannot: it would go out as a question mark. */
public final class Unicode {
    private Unicode() {}

    /** Gives the text, or throws a {@link Refusal} that names the field and the half. */
    public static String whole(String field, String text) {
        for (int i = 0; i < text.length(); ) {
            int point = text.codePointAt(i);
            if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
                throw Refusal.invalid("%s holds the unpaired surrogate \\u%x at character %d, which UTF-8 cannot carry;"
                                .formatted(field, point, i + 1)
                        + " was the text cut inside an emoji?");
            }
            i += Character.charCount(point);
        }
        return text;
    }
}
