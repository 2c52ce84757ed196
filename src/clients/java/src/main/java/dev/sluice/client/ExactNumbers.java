package dev.sluice.client;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.Function;

/** Refuses a number that its field cannot hold. Jackson's own switch for that would refuse 2.0 as an int too. */
final class ExactNumbers extends JsonParserDelegate {

    ExactNumbers(JsonParser in) {
        super(in);
    }

    @Override
    public byte getByteValue() throws IOException {
        return whole(BigDecimal::byteValueExact, "a byte");
    }

    @Override
    public short getShortValue() throws IOException {
        return whole(BigDecimal::shortValueExact, "a short");
    }

    @Override
    public int getIntValue() throws IOException {
        return whole(BigDecimal::intValueExact, "an int");
    }

    @Override
    public int getValueAsInt() throws IOException {
        return currentToken().isNumeric() ? getIntValue() : super.getValueAsInt();
    }

    @Override
    public long getLongValue() throws IOException {
        return whole(BigDecimal::longValueExact, "a long");
    }

    @Override
    public long getValueAsLong() throws IOException {
        return currentToken().isNumeric() ? getLongValue() : super.getValueAsLong();
    }

    @Override
    public float getFloatValue() throws IOException {
        return (float) near(getDecimalValue().floatValue(), "a float");
    }

    @Override
    public double getDoubleValue() throws IOException {
        return near(getDecimalValue().doubleValue(), "a double");
    }

    private <N> N whole(Function<BigDecimal, N> exact, String type) throws IOException {
        try {
            return exact.apply(getDecimalValue());
        } catch (ArithmeticException e) {
            throw misfit(type);
        }
    }

    /** To ask for a double is to accept that a fraction is rounded, but not that an id loses digits. */
    private double near(double value, String type) throws IOException {
        BigDecimal given = getDecimalValue();
        if (Double.isInfinite(value) || (value == 0 && given.signum() != 0)) {
            throw misfit(type);
        }
        if (hasToken(JsonToken.VALUE_NUMBER_INT)) {
            var digits = new MathContext(given.stripTrailingZeros().precision());
            if (new BigDecimal(value, digits).compareTo(given) != 0) {
                throw misfit(type);
            }
        }
        return value;
    }

    private JsonParseException misfit(String type) throws IOException {
        return new JsonParseException(this, "the number " + getText() + " does not fit " + type + " exactly");
    }
}
