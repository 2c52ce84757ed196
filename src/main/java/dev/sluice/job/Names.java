package dev.sluice.job;

import java.util.regex.Pattern;

/** What a caller may call things. The rules are the same on every store. */
public final class Names {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");

    private Names() {}

    /** The name of a queue, a schedule or a type: it stands in URLs and metric labels. */
    public static String name(String field, String name) {
        if (!isName(name)) {
            throw Refusal.invalid(field + " must be 1 to 64 letters, digits, dots, hyphens or underscores, and begin"
                    + " with a letter or a digit");
        }
        return name;
    }

    public static boolean isName(String name) {
        return NAME.matcher(name).matches();
    }

    /** A key: any printable text. */
    public static String key(String field, String key) {
        if (key.isEmpty() || key.length() > Limits.KEY_CHARS) {
            throw Refusal.invalid(field + " must have 1 to " + Limits.KEY_CHARS + " characters");
        }
        if (!key.codePoints().allMatch(Names::isPrintable)) {
            throw Refusal.invalid(field + " must hold no control character or unpaired surrogate");
        }
        return key;
    }

    static boolean isPrintable(int codePoint) {
        return !Character.isISOControl(codePoint)
                && (codePoint < Character.MIN_SURROGATE || codePoint > Character.MAX_SURROGATE);
    }
}
