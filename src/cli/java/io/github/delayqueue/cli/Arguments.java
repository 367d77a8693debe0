package io.github.delayqueue.cli;

import io.github.delayqueue.admin.Failure;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Parses a command line. The word after an option that takes a value is always that value. */
final class Arguments {
  /** No real argument can hold this character. */
  private static final String END_OF_OPTIONS = "\0";

  private static final Pattern OPTION_NAME = Pattern.compile("--[\\w-]+|-\\w");

  private Arguments() {}

  /** Returns the tool and, if the arguments name one, its command. */
  static List<CommandLine> parse(CommandLine tool, String[] args) {
    // An id may begin with @.
    tool.setExpandAtFiles(false)
        .setAllowSubcommandsAsOptionParameters(true)
        .setAllowOptionsAsOptionParameters(true)
        .setEndOfOptionsDelimiter(END_OF_OPTIONS);
    try {
      List<CommandLine> parsed = tool.parseArgs(markEndOfOptions(tool, args)).asCommandLineList();
      CommandLine last = parsed.get(parsed.size() - 1);
      // Picocli reads -hello as -h, and then ignores what is wrong.
      if (!last.getUnmatchedArguments().isEmpty()
          && Stream.of(args).noneMatch(Set.of("-h", "--help", "-V", "--version")::contains)) {
        throw new CommandLine.UnmatchedArgumentException(last, last.getUnmatchedArguments());
      }
      return parsed;
    } catch (CommandLine.ParameterException e) {
      throw Failure.badInput(describe(e, tool, args))
          .followedBy(
              "See \"" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help\".");
    }
  }

  /** Picocli would take any -- for the end of the options, even one that is a value. */
  private static String[] markEndOfOptions(CommandLine tool, String[] args) {
    Set<String> takeValue =
        tool.getSubcommands().values().stream()
            .flatMap(command -> command.getCommandSpec().options().stream())
            .filter(option -> option.arity().min() > 0)
            .map(CommandLine.Model.OptionSpec::longestName)
            .collect(Collectors.toSet());
    String[] marked = args.clone();
    for (int i = 0; i < args.length; i += takeValue.contains(args[i]) ? 2 : 1) {
      if (args[i].equals("--")) {
        marked[i] = END_OF_OPTIONS;
        break;
      }
    }
    return marked;
  }

  /** An argument that nothing takes may be a password, so only a name is repeated. */
  private static String describe(
      CommandLine.ParameterException error, CommandLine tool, String[] args) {
    if (!(error instanceof CommandLine.UnmatchedArgumentException unmatched)
        || unmatched.getUnmatched().isEmpty()) {
      return String.valueOf(error.getMessage());
    }
    String first = unmatched.getUnmatched().get(0);
    Matcher option = OPTION_NAME.matcher(first);
    if (option.lookingAt()) {
      return "The option "
          + option.group()
          + " is unknown. Put -- before an id that begins with a dash.";
    }
    return Stream.of(args).anyMatch(tool.getSubcommands()::containsKey)
        ? "There are too many arguments."
        : "The command " + Parsing.quote(first) + " is unknown.";
  }
}
