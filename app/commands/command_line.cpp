#include "app/commands/command_line.h"

#include "app/commands/man_page.h"
#include "app/commands/project_options.h"
#include "app/commands/scratch.h"
#include "core/base/error.h"
#include "core/source/compilation_database.h"

#include <CLI/CLI.hpp>

namespace crosslane::cli {
namespace {

struct GivenOptions {
  std::string path;
  std::vector<std::string> includeFolders;
  std::vector<std::string> defines;
  std::string standard;
  std::string buildFolder;
  bool json = false;
  bool trustsProject = false;
  std::vector<std::string> programArguments;

  CommonOptions resolve() const {
    CompileFlags flags = buildFolder.empty() || path.empty() ? CompileFlags() : flagsFromDatabase(buildFolder, path);
    for (const std::string& folder : includeFolders) flags.includeFolders.push_back(std::filesystem::absolute(folder));
    flags.defines.insert(flags.defines.end(), defines.begin(), defines.end());
    if (!standard.empty()) flags.standard = standard;
    flags.checkedStandard();
    return {path, flags, json, programArguments};
  }
};

void printManPage(const CLI::App& app) {
  std::vector<ManSection> sections;
  const auto describe = [&](const CLI::App& command, std::string name) {
    ManSection& section =
        sections.emplace_back(ManSection{std::move(name), command.get_description(), command.get_footer()});
    for (const CLI::Option* option : command.get_options())
      if (option != command.get_help_ptr() && !option->get_group().empty())
        section.options.emplace_back(
            option->get_name(false, true) +
                (option->nonpositional() && option->get_items_expected() != 0 ? " " + option->get_type_name() : ""),
            option->get_description());
  };
  describe(app, app.get_name());
  for (const CLI::App* command : app.get_subcommands({}))
    describe(*command, app.get_name() + " " + command->get_name());
  std::cout << manPage(app.version(), sections);
  throw CLI::Success();
}

void addCompileOptions(CLI::App& app, GivenOptions& given) {
  app.add_option("-I", given.includeFolders, "Look for headers in a folder")->allow_extra_args(false)->type_name("DIR");
  app.add_option("-D", given.defines, "Define a macro")->allow_extra_args(false)->type_name("NAME[=VALUE]");
  app.add_option("--std", given.standard, "The C++ standard (also -std=); c++17 by default")->type_name("c++NN");
  app.add_option("-p", given.buildFolder, "Take those from DIR/compile_commands.json")->type_name("DIR");
}

void addOption(CLI::App& app, const Option& option) {
  CLI::Option* added = std::visit(
      [&]<class T>(T* value) {
        if constexpr (std::is_same_v<T, bool>)
          return app.add_flag(option.names, *value, option.description);
        else
          return app.add_option(option.names, *value, option.description)->allow_extra_args(false);
      },
      option.value);
  added->required(option.required);
  if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
}

} // namespace

ExitStatus runCommandLine(std::span<char*> arguments, const std::vector<Command>& commands,
                          const std::function<ExitStatus(const CommonOptions&)>& withoutCommand) {
  GivenOptions given;
  CLI::App app("Crosslane ports CUDA to HIP, shows both down to machine code, and proves that they agree", "crosslane");
  app.footer("With no command, it opens PATH in the IDE.\nExit status: 0 yes; 1 no; 2 could not be done.");
  app.set_version_flag("--version", "crosslane " CROSSLANE_VERSION);
  app.add_flag_callback("--man-page", [&] { printManPage(app); })->group("");
  app.require_subcommand(0, 1);
  app.add_option("PATH", given.path, "A file to open in the IDE");
  addCompileOptions(app, given);
  for (const Command& command : commands) {
    CLI::App& subcommand = *app.add_subcommand(command.name, command.description)->footer("");
    if (command.takesPath) subcommand.add_option("PATH", given.path, "The source file")->required();
    for (const Option& option : command.options) addOption(subcommand, option);
    addCompileOptions(subcommand, given);
    subcommand.add_flag("--trust-project", given.trustsProject,
                        "Use the compilers and remote devices that crosslane.json names");
    if (command.takesProgramArguments) subcommand.footer("Words after -- go to the program.");
    if (command.printsJson) subcommand.add_flag("--json", given.json, "Print the result as JSON");
  }

  if (arguments.size() > 1 && std::ranges::any_of(commands, [&](const Command& command) {
        return command.takesProgramArguments && command.name == arguments[1];
      })) {
    const auto dashes = std::ranges::find(arguments, std::string_view("--"));
    if (dashes != arguments.end()) given.programArguments.assign(std::next(dashes), arguments.end());
    arguments = {arguments.begin(), dashes};
  }
  // CLI11 takes them last first, and has no long options with one dash.
  std::vector<std::string> words(arguments.rbegin(), std::prev(arguments.rend()));
  for (std::string& word : words)
    if (word.starts_with("-std=") || word == "-inplace" || word == "-examine" || word == "-print-stats")
      word.insert(0, "-");
  try {
    app.parse(words);
  } catch (const CLI::Success& answer) {
    app.exit(answer);
    return ExitStatus::Yes;
  } catch (const CLI::ParseError& error) {
    throw Error(error.what(), "Add --help to see the options.");
  }

  for (const Command& command : commands) {
    if (!app.got_subcommand(command.name)) continue;
    const CommandScratch scratch;
    return command.run(withProjectSettings(given.resolve(), given.trustsProject));
  }
  return withoutCommand(given.resolve());
}

} // namespace crosslane::cli
