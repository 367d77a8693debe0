package io.github.delayqueue.internal.jedis;

import java.lang.reflect.Method;
import java.util.Optional;

/**
 * Finds the object behind a Spring proxy, without depending on Spring. A proxy is a subclass whose
 * own fields are empty, so it shows no pool.
 */
final class SpringProxies {
  private static final String ADVISED = "org.springframework.aop.framework.Advised";

  /** A proxy's way to its {@code TargetSource}, and from there to the target. */
  private record Path(Method getTargetSource, Method getTarget) {}

  private static final ClassValue<Optional<Path>> PATHS =
      new ClassValue<>() {
        @Override
        protected Optional<Path> computeValue(Class<?> type) {
          try {
            for (Class<?> face : type.getInterfaces()) {
              if (face.getName().equals(ADVISED)) {
                Method source = face.getMethod("getTargetSource");
                return Optional.of(new Path(source, source.getReturnType().getMethod("getTarget")));
              }
            }
            return Optional.empty();
          } catch (NoSuchMethodException e) {
            return Optional.empty();
          }
        }
      };

  private SpringProxies() {}

  /**
   * Returns the object itself if it is no proxy, or has no target now. Ask again at each use,
   * because a lazy or refreshable bean changes its target.
   */
  @SuppressWarnings("unchecked") // A proxy has the type of its target.
  static <T> T targetOf(T object) {
    Path path = PATHS.get(object.getClass()).orElse(null);
    if (path == null) {
      return object;
    }
    try {
      Object target = path.getTarget().invoke(path.getTargetSource().invoke(object));
      return target == null ? object : targetOf((T) target);
    } catch (ReflectiveOperationException e) {
      // The call through the proxy meets the same failure, and reports it.
      return object;
    }
  }
}
