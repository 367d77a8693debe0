package io.github.delayqueue.spring;

import io.github.delayqueue.Codec;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Optional;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * Makes codecs from the application's own mapper, of Jackson 3 or else of Jackson 2. Each version
 * has a class of its own, which is loaded only if that version is there.
 */
record JsonCodecs(ConfigurableBeanFactory beans) {
  /** Throws an {@link IllegalArgumentException} that says why the type can have no codec. */
  Codec<Object> codecFor(ResolvableType type) {
    if (type.toClass() == Object.class || type.hasUnresolvableGenerics()) {
      throw new IllegalArgumentException(
          "the payload's type must be fully known, as in TypedMessage<Order> or TypedQueue<Order>");
    }
    Type exact = resolved(type).getType();
    Optional<Codec<Object>> codec = Optional.empty();
    if (has("tools.jackson.databind.ObjectMapper")) {
      codec = Jackson3.codec(beans, exact);
    }
    if (codec.isEmpty() && has("com.fasterxml.jackson.databind.ObjectMapper")) {
      codec = Jackson2.codec(beans, exact);
    }
    return codec.orElseThrow(
        () ->
            new IllegalArgumentException(
                "the application has no Jackson ObjectMapper bean for its JSON. Add spring-boot-starter-jackson, or spring-boot-starter-json on Boot 3.5"));
  }

  private boolean has(String className) {
    return ClassUtils.isPresent(className, beans.getBeanClassLoader());
  }

  /** Jackson cannot see what a subclass has put in the place of a type variable. */
  private static ResolvableType resolved(ResolvableType type) {
    return type.hasGenerics()
        ? ResolvableType.forClassWithGenerics(
            type.toClass(),
            Arrays.stream(type.getGenerics())
                .map(JsonCodecs::resolved)
                .toArray(ResolvableType[]::new))
        : ResolvableType.forClass(type.toClass());
  }

  private record Jackson3(
      tools.jackson.databind.ObjectWriter writer, tools.jackson.databind.ObjectReader reader)
      implements Codec<Object> {
    static Optional<Codec<Object>> codec(ConfigurableBeanFactory beans, Type type) {
      return Optional.ofNullable(
              beans.getBeanProvider(tools.jackson.databind.ObjectMapper.class).getIfAvailable())
          .map(
              mapper ->
                  new Jackson3(
                      mapper.writerFor(mapper.constructType(type)),
                      mapper.readerFor(mapper.constructType(type))));
    }

    @Override
    public byte[] encode(Object value) {
      return writer.writeValueAsBytes(value);
    }

    @Override
    public Object decode(byte[] bytes) {
      return reader.readValue(bytes);
    }
  }

  private record Jackson2(
      com.fasterxml.jackson.databind.ObjectWriter writer,
      com.fasterxml.jackson.databind.ObjectReader reader)
      implements Codec<Object> {
    static Optional<Codec<Object>> codec(ConfigurableBeanFactory beans, Type type) {
      return Optional.ofNullable(
              beans
                  .getBeanProvider(com.fasterxml.jackson.databind.ObjectMapper.class)
                  .getIfAvailable())
          .map(
              mapper ->
                  new Jackson2(
                      mapper.writerFor(mapper.constructType(type)),
                      mapper.readerFor(mapper.constructType(type))));
    }

    @Override
    public byte[] encode(Object value) throws Exception {
      return writer.writeValueAsBytes(value);
    }

    @Override
    public Object decode(byte[] bytes) throws Exception {
      return reader.readValue(bytes);
    }
  }
}
