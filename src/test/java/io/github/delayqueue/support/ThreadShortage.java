package io.github.delayqueue.support;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesNoArguments;

import java.lang.instrument.Instrumentation;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.agent.builder.AgentBuilder;
import net.bytebuddy.agent.builder.ResettableClassFileTransformer;
import net.bytebuddy.asm.Advice;

/** Makes {@link Thread#start} fail for the library's threads, as on a system that has none left. */
public final class ThreadShortage implements AutoCloseable {
  /** The advice runs inside the JDK, which can see none of our classes. */
  private static final String PROPERTY = "thread.shortage";

  private final Instrumentation instrumentation = ByteBuddyAgent.install();
  private final ResettableClassFileTransformer transformer =
      new AgentBuilder.Default()
          .disableClassFormatChanges()
          .with(AgentBuilder.RedefinitionStrategy.RETRANSFORMATION)
          .ignore(type -> !type.represents(Thread.class))
          .type(named(Thread.class.getName()))
          .transform(
              (builder, type, loader, module, domain) ->
                  builder.visit(
                      Advice.to(Refusal.class)
                          .on(
                              named("start")
                                  .and(
                                      takesNoArguments().or(method -> method.isPackagePrivate())))))
          .installOn(instrumentation);

  /** From now on, no thread starts whose role matches this regular expression. */
  public void begin(String roles) {
    System.setProperty(PROPERTY, "delay-queue-(" + roles + ")(-\\d+)?");
  }

  public void end() {
    System.clearProperty(PROPERTY);
  }

  @Override
  public void close() {
    end();
    transformer.reset(instrumentation, AgentBuilder.RedefinitionStrategy.RETRANSFORMATION);
  }

  static final class Refusal {
    private Refusal() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Thread thread) {
      if (thread.getName().matches(System.getProperty(PROPERTY, "(?!)"))) {
        throw new OutOfMemoryError("unable to create native thread");
      }
    }
  }
}
