package dev.sluice.job;

/** What a caller may call things. The rules are the same on every store. */
public final class Names {
    private static final int NAME_CHARS = 64;
    private static final int STORED_NAME_CHARS = 80;

    private Names() {}

    /** The name of a queue, a schedule or a type: it stands in URLs and metric labels. */
    public static String name(String field, String name) {
        if (!isUsual(name)) {
            throw Refusal.invalid(field + " must be 1 to 64 letters, digits, dots, hyphens or underscores, and begin"
                    + " with a letter or a digit");
        }
        return name;
    }

    public static boolean isUsual(String name) {
        return isName(name) && name.length() <= NAME_CHARS && Character.isLetterOrDigit(name.charAt(0));
    }

    /** Whether something may have this name. A queue that was made over SQS may have one that {@link #name} refuses. */
    public static boolean isName(String name) {
        // Without a pattern, since it is asked several times for every job.
        for (int i = 0; i < name.length(); i++) {
            char each = name.charAt(i);
            if (!(each < 128 && Character.isLetterOrDigit(each)) && (i == 0 ? "_-" : "._-").indexOf(each) < 0) {
                return false;
            }
        }
        return !name.isEmpty() && name.length() <= STORED_NAME_CHARS;
    }

    /** A key: any printable text. */
    public static String key(String field, String key) {
        return printable(field, key, Limits.KEY_CHARS);
    }

    /** The name of an entry. It is longer than a key, since a client counts and joins the names that it is given. */
    public static String step(String field, String name) {
        return printable(field, name, Limits.STEP_NAME_CHARS);
    }

    /** A label's name and value are as keys. A filter has a colon between them, so the name cannot hold one. */
    public static String label(String name, String value) {
        if (key("a label's name", name).indexOf(':') >= 0) {
            throw Refusal.invalid("the label \"" + name + "\" must have no colon in its name");
        }
        return key("labels." + name, value);
    }

    private static String printable(String field, String text, int most) {
        if (text.isEmpty() || text.length() > most) {
            throw Refusal.invalid(field + " must have 1 to " + most + " characters");
        }
        if (!text.codePoints().allMatch(Names::isPrintable)) {
            throw Refusal.invalid(field + " must hold no control character or unpaired surrogate");
        }
        return text;
    }

    static boolean isPrintable(int codePoint) {
        return !Character.isISOControl(codePoint)
                && (codePoint < Character.MIN_SURROGATE || codePoint > Character.MAX_SURROGATE);
    }
}
