package it.mixed;

import it.support.Expect;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Map;

/** One jar of the library in a class loader of its own, with its own copy of the scenarios. */
record Jar(Kind kind, Path path, Map<String, Scenario> scenarios) {
  private static final String SCENARIOS = "it.mixed.scenarios.";

  enum Kind {
    RELEASED,
    NEW
  }

  static Jar load(Kind kind, Path path, String release) throws Exception {
    ClassLoader loader = new Loader(path.toUri().toURL(), sourceOf(Jar.class));
    Catalog catalog =
        loader
            .loadClass(SCENARIOS + "Scenarios")
            .asSubclass(Catalog.class)
            .getConstructor()
            .newInstance();
    Expect.equal(path, Path.of(sourceOf(catalog.library()).toURI()), "the " + kind + " jar");
    return new Jar(kind, path, catalog.scenarios(release));
  }

  @Override
  public String toString() {
    return "the " + kind + " jar from " + path;
  }

  private static URL sourceOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  /** Defines the scenarios itself, so that they link to its jar. The parent has no library. */
  private static final class Loader extends URLClassLoader {
    Loader(URL... sources) {
      super(sources, Jar.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (!name.startsWith(SCENARIOS)) {
        return super.loadClass(name, resolve);
      }
      synchronized (getClassLoadingLock(name)) {
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : findClass(name);
      }
    }
  }
}
