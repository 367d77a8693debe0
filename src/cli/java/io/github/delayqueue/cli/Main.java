package io.github.delayqueue.cli;

import io.github.delayqueue.admin.Failure;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Parses the arguments, runs one command, and turns its outcome into an exit code. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    // The tool reports for itself, so the library's log goes nowhere.
    System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
    System.setProperty("slf4j.internal.verbosity", "ERROR");
    // System.out would hide a full disk or a closed pipe.
    Terminal terminal =
        new Terminal(System.in, new FileOutputStream(FileDescriptor.out), System.err);
    System.exit(run(args, terminal, System.getenv()));
  }

  static int run(String[] args, Terminal terminal, Map<String, String> environment) {
    Options options = new Options();
    try (Context context = new Context(options, terminal, environment)) {
      dispatch(commandLine(options), args, context);
      terminal.flush();
      return 0;
    } catch (Terminal.PipeClosed e) {
      // A reader such as head has all that it wants.
      return 0;
    } catch (RuntimeException | IOException | InterruptedException | OutOfMemoryError e) {
      terminal.flushAfterFailure();
      Failure failure = Errors.explain(e);
      terminal.tell(String.valueOf(failure.getMessage()));
      return Errors.exitCode(failure);
    }
  }

  private static void dispatch(CommandLine tool, String[] args, Context context)
      throws IOException, InterruptedException {
    if (Stream.of(args).anyMatch(arg -> arg.indexOf('\uFFFD') >= 0)) {
      throw Failure.badInput(
          "Java could not decode an argument. Use a UTF-8 locale, as in LC_ALL=C.UTF-8.");
    }
    List<CommandLine> parsed = Arguments.parse(tool, args);
    CommandLine last = parsed.get(parsed.size() - 1);
    if (context.options.version) {
      context.terminal.print("delay-queue " + Main.class.getPackage().getImplementationVersion());
    } else if (context.options.help) {
      last.getUsageMessage(CommandLine.Help.Ansi.OFF).lines().forEach(context.terminal::print);
    } else if (last.getCommand() instanceof Subcommand command) {
      command.run(context);
    } else {
      tool.getUsageMessage(CommandLine.Help.Ansi.OFF).lines().forEach(context.terminal::tell);
      throw Failure.badInput("Name a command.");
    }
  }

  private static CommandLine commandLine(Options options) {
    CommandLine tool = new CommandLine(options);
    Stream.of(
            new QueuesCommand(),
            new StatusCommand(),
            new ListCommand(),
            new ShowCommand(),
            new WorkersCommand(),
            new GroupsCommand(),
            new DeadCommand(),
            new LetterCommand.Redrive(),
            new LetterCommand.Purge(),
            new ControlCommands.Pause(),
            new ControlCommands.Resume(),
            new AddCommand(),
            new ControlCommands.RunNow(),
            new ControlCommands.ForgetVersion(),
            new ControlCommands.Remove(),
            new ControlCommands.Delete(),
            new ExportCommand(),
            new ImportCommand(),
            new MoveCommand(),
            new DashboardCommand())
        .forEach(tool::addSubcommand);
    return tool.setUsageHelpWidth(100)
        .setUsageHelpLongOptionsMaxWidth(28)
        .registerConverter(Duration.class, converter(Parsing::duration))
        .registerConverter(Instant.class, converter(Parsing::time));
  }

  private static <T> CommandLine.ITypeConverter<T> converter(Function<String, T> parse) {
    return text -> {
      try {
        return parse.apply(text);
      } catch (IllegalArgumentException e) {
        throw new CommandLine.TypeConversionException(e.getMessage());
      }
    };
  }
}
