package dev.sluice.settings;

import io.smallrye.config.ConfigSourceInterceptor;
import io.smallrye.config.ConfigSourceInterceptorContext;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.Expressions;
import io.smallrye.config.Priorities;
import jakarta.annotation.Priority;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the dollar signs and backslashes of what an operator wrote. SmallRye Config would read {@code $$} and {@code \$}
 * as one dollar sign, so this escapes all but the references to variables, just before it expands those.
 */
@Priority(Priorities.LIBRARY + 299)
public final class Dollars implements ConfigSourceInterceptor {
    private static final long serialVersionUID = 1;

    /** That of {@code application.properties} in the program. All that an operator sets is above it. */
    private static final int OWN_ORDINAL = 250;

    private static final Pattern SETTING = Pattern.compile("(?i)(sluice|quarkus)[._].*");
    private static final Pattern FREE_TEXT_LIST = Pattern.compile("sluice\\.commands\\.[^\\[]+");
    private static final Pattern NO_ESCAPE_IN_LIST = Pattern.compile("\\\\(?!,|\\$\\{)");

    private static final Pattern DOLLAR = Pattern.compile("(\\\\*+)\\$(\\{(?:[A-Za-z_][\\w.-]*+([}:]))?)?");

    @Override
    public @Nullable ConfigValue getValue(ConfigSourceInterceptorContext context, String name) {
        ConfigValue value = context.proceed(name);
        if (value == null
                || value.getValue() == null
                || value.getSourceOrdinal() <= OWN_ORDINAL
                || !Expressions.isEnabled()) {
            return value;
        }
        String text = FREE_TEXT_LIST.matcher(name).matches()
                ? NO_ESCAPE_IN_LIST.matcher(value.getValue()).replaceAll("$0$0")
                : value.getValue();
        boolean inFile = value.getSourceOrdinal() < EnvConfigSource.ORDINAL;
        // A variable that a setting names, or one of OpenTelemetry's, was not written for this syntax.
        boolean verbatim = !inFile && !SETTING.matcher(name).matches();
        return value.withValue(
                DOLLAR.matcher(text).replaceAll(found -> Matcher.quoteReplacement(escaped(found, inFile, verbatim))));
    }

    private static String escaped(MatchResult found, boolean inFile, boolean verbatim) {
        String backslashes = found.group(1);
        String rest = found.group().substring(backslashes.length() + 1);
        if (!verbatim && !rest.isEmpty()) {
            if (!backslashes.isEmpty()) {
                backslashes = backslashes.substring(1);
            } else if (rest.endsWith("}") || (inFile && rest.endsWith(":"))) {
                return found.group();
            }
        }
        // A backslash has no escape of its own, but is left alone as the default of a name that nothing has.
        return (backslashes.isEmpty() ? "" : "${sluice-has-no-such-name:" + backslashes + "}") + "$$" + rest;
    }
}
