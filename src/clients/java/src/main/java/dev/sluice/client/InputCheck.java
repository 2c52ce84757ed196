package dev.sluice.client;

import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.AbstractDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.impl.UnsupportedTypeDeserializer;
import com.fasterxml.jackson.databind.deser.std.ContainerDeserializerBase;
import com.fasterxml.jackson.databind.deser.std.ReferenceTypeDeserializer;
import dev.sluice.client.spi.HandlerMethod;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;

/** Finds at the start what Jackson would say only of the first job: that it cannot make an input, or a part of one. */
final class InputCheck {
    private final DeserializationContext context;
    private final Set<JavaType> seen = new HashSet<>();

    private InputCheck(ObjectMapper mapper) {
        context = ((DefaultDeserializationContext) mapper.getDeserializationContext())
                .createDummyInstance(mapper.getDeserializationConfig());
    }

    static void require(ObjectMapper mapper, HandlerMethod handler) {
        try {
            JavaType input = mapper.constructType(handler.input());
            InputCheck check = new InputCheck(mapper);
            check.visit(input, check.context.findContextualValueDeserializer(input, null));
        } catch (JsonMappingException unreadable) {
            throw new IllegalArgumentException("the input of " + handler + ", a "
                    + handler.input().getName() + ", cannot be read from JSON: " + unreadable.getOriginalMessage());
        }
    }

    private void visit(JavaType type, JsonDeserializer<?> reader) throws JsonMappingException {
        // One whose JSON names a subtype can be judged only by that.
        if (!seen.add(type) || context.getFactory().findTypeDeserializer(context.getConfig(), type) != null) {
            return;
        }
        if (reader instanceof AbstractDeserializer || reader instanceof UnsupportedTypeDeserializer) {
            throw mistake(type, "is abstract, or needs a module of Jackson's");
        } else if (reader instanceof BeanDeserializerBase bean) {
            visitBean(type, bean);
        } else if (reader instanceof ContainerDeserializerBase<?> many
                && type.getContentType().getTypeHandler() == null
                && many.getContentDeserializer() != null) {
            visit(type.getContentType(), many.getContentDeserializer());
        } else if (reader instanceof ReferenceTypeDeserializer<?>) {
            visit(type.getContentType(), context.findContextualValueDeserializer(type.getContentType(), null));
        }
    }

    private void visitBean(JavaType type, BeanDeserializerBase bean) throws JsonMappingException {
        ValueInstantiator maker = bean.getValueInstantiator();
        if (!maker.canInstantiate()) {
            throw mistake(type, "has no constructor that Jackson can call; make it a record");
        }
        for (Iterator<SettableBeanProperty> all = bean.properties(); all.hasNext(); ) {
            SettableBeanProperty property = all.next();
            if (property.getValueDeserializer() != null && !property.hasValueTypeDeserializer()) {
                visit(property.getType(), property.getValueDeserializer());
            }
        }
    }

    private JsonMappingException mistake(JavaType type, String what) {
        return JsonMappingException.from(context, type.toCanonical() + " " + what);
    }
}
