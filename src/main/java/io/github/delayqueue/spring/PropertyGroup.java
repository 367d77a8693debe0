package io.github.delayqueue.spring;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanNotOfRequiredTypeException;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;

/** Properties with a common prefix. When a builder refuses one, the error gets its full name. */
record PropertyGroup(String prefix) {
  PropertyGroup below(String group) {
    return new PropertyGroup(prefix + "." + group);
  }

  /** Does nothing for a property that is absent or empty. */
  <T> void set(String property, @Nullable T value, Consumer<T> setter) {
    if (value != null && !value.equals("")) {
      check(
          property,
          value,
          () -> {
            setter.accept(value);
            return value;
          });
    }
  }

  <R> R check(String property, Object value, Supplier<R> use) {
    try {
      return use.get();
    } catch (IllegalArgumentException
        | UnsupportedOperationException
        | NoSuchBeanDefinitionException
        | BeanNotOfRequiredTypeException e) {
      RuntimeException invalid = invalid(property, value, String.valueOf(e.getMessage()));
      invalid.addSuppressed(e);
      throw invalid;
    }
  }

  RuntimeException invalid(String property, @Nullable Object value, String reason) {
    return new InvalidConfigurationPropertyValueException(prefix + "." + property, value, reason);
  }
}
