package dev.sluice.client;

import com.fasterxml.jackson.core.JsonGenerationException;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Refuses what any mapper would mangle: NaN and the infinities into text, a future into {@code {"done": false}}, and a
 * lambda into an empty object.
 */
final class OnlyValues extends JsonGeneratorDelegate {

    OnlyValues(JsonGenerator out) {
        super(out, false);
    }

    @Override
    public void writeNumber(double number) throws IOException {
        check(number);
        super.writeNumber(number);
    }

    @Override
    public void writeNumber(float number) throws IOException {
        check(number);
        super.writeNumber(number);
    }

    @Override
    public void writeArray(double[] numbers, int offset, int length) throws IOException {
        for (int i = offset; i < offset + length; i++) {
            check(numbers[i]);
        }
        super.writeArray(numbers, offset, length);
    }

    @Override
    public void writeStartObject(@Nullable Object value) throws IOException {
        checkObject(value);
        super.writeStartObject(value);
    }

    @Override
    public void writeStartObject(@Nullable Object value, int size) throws IOException {
        checkObject(value);
        super.writeStartObject(value, size);
    }

    private void checkObject(@Nullable Object value) throws JsonGenerationException {
        if (value != null && (value.getClass().isSynthetic() || Deferred.is(value))) {
            String type = value.getClass().getName();
            throw new JsonGenerationException(
                    "a future, a publisher or a lambda, such as " + type + ", is no value", this);
        }
    }

    private void check(double number) throws JsonGenerationException {
        if (!Double.isFinite(number)) {
            throw new JsonGenerationException("JSON has no number " + number, this);
        }
    }
}
