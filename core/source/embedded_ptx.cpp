#include "core/source/embedded_ptx.h"

#include "core/base/text.h"
#include "core/ptx/parser.h"
#include "core/source/text_file.h"
#include "core/toolchain/process.h"
#include "core/toolchain/toolchain.h"

#include <fmt/core.h>

#include <charconv>
#include <set>

namespace crosslane {
namespace {

struct DumpedModule {
  /// What follows `.address_size`.
  std::string_view body;
  ptx::Module syntax;
  int architecture = 0;
};

std::vector<DumpedModule> modulesIn(std::string_view dump) {
  std::vector<DumpedModule> modules;
  for (std::size_t at = 0; (at = dump.find("\n.version ", at)) != std::string_view::npos; ++at) {
    const std::string_view text =
        dump.substr(at, std::min(dump.find("\nFatbin ", at), dump.find("\nmember ", at)) - at);
    const std::size_t header = std::min(text.find('\n', text.find(".address_size")), text.size());
    DumpedModule& module = modules.emplace_back(DumpedModule{text.substr(header), ptx::parseModule(text)});
    const std::string_view number = std::string_view(module.syntax.target).substr(module.syntax.target.find('_') + 1);
    std::from_chars(std::to_address(number.begin()), std::to_address(number.end()), module.architecture);
  }
  return modules;
}

/// Modules are compiled apart, so two may define the same private name, or instantiate the same template.
std::string withOwnNames(const DumpedModule& module, std::set<std::string, std::less<>>& defined, std::size_t number) {
  std::set<std::string, std::less<>> clashes;
  const auto define = [&](const std::string& name) {
    if (!defined.insert(name).second) clashes.insert(name);
  };
  for (const ptx::Variable& variable : module.syntax.variables)
    if (!variable.isExtern) define(variable.name);
  for (const ptx::Function& function : module.syntax.functions)
    if (function.isDefined) define(function.name);

  std::string text;
  const char* copied = module.body.data();
  for (ptx::Lexer lexer(module.body); !lexer.at(ptx::Token::Kind::End);)
    if (const std::string_view word = lexer.take().text; clashes.contains(word)) {
      text.append(copied, std::to_address(word.end())).append(fmt::format("_{}", number));
      copied = std::to_address(word.end());
    }
  return text.append(copied, std::to_address(module.body.end()));
}

} // namespace

bool mayHoldPtx(const Path& file) {
  const std::string start = readStart(file, 4);
  return start == "\177ELF" || start == "\x50\xed\x55\xba" || start == "!<ar";
}

std::string joinDumpedPtx(std::string_view dump) {
  const std::vector<DumpedModule> modules = modulesIn(dump);
  std::multimap<int, const DumpedModule*> byDistance;
  for (const DumpedModule& module : modules)
    byDistance.emplace(module.architecture <= 90 ? 90 - module.architecture : module.architecture, &module);

  std::string text;
  std::set<std::string, std::less<>> defined;
  std::size_t count = 0;
  for (const auto& [distance, module] : byDistance) {
    const auto isNew = [&](const ptx::Function& function) {
      return function.isDefined && function.isKernel && !defined.contains(function.name);
    };
    if (std::ranges::none_of(module->syntax.functions, isNew)) continue;
    if (text.empty())
      text = fmt::format(".version {}\n.target {}\n.address_size {}", module->syntax.version, module->syntax.target,
                         module->syntax.addressBits);
    text += withOwnNames(*module, defined, ++count);
  }
  return text;
}

std::string extractPtx(const Path& file) {
  const std::optional<CudaToolkit> cuda = discoverToolchain().cuda;
  if (!cuda || cuda->cuobjdump.empty())
    throw Error(file.string() + " is a binary file, and there is no cuobjdump to look for PTX in it",
                "Open a source file, or run `crosslane setup` or put NVIDIA's cuobjdump on PATH.");
  std::string ptx = joinDumpedPtx(runProcess({cuda->cuobjdump, {"-ptx", std::filesystem::absolute(file)}}).output);
  if (ptx.empty())
    throw Error(
        file.string() + " is a binary file that holds no PTX kernel",
        "Open a CUDA source file, or build this one with PTX, as `nvcc -arch=sm_90` does for anything but a cubin.");
  return ptx;
}

} // namespace crosslane
