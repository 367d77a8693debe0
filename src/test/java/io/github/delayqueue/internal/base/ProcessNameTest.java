package io.github.delayqueue.internal.base;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.support.ThreadShortage;
import java.net.URL;
import java.net.URLClassLoader;
import org.junit.jupiter.api.Test;

class ProcessNameTest {
  @Test
  void withoutAThreadToLookUpTheHostTheNameStillHasTheProcessId() throws Exception {
    URL[] library = {ProcessName.class.getProtectionDomain().getCodeSource().getLocation()};
    // The look-up runs once for each class loader.
    try (ThreadShortage shortage = new ThreadShortage();
        URLClassLoader fresh = new URLClassLoader(library, ClassLoader.getPlatformClassLoader())) {
      shortage.begin("host-name");

      Object name = fresh.loadClass(ProcessName.class.getName()).getMethod("get").invoke(null);

      assertThat(name).isEqualTo(ProcessHandle.current().pid() + "@?");
    }
  }
}
