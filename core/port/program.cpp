#include "core/port/program.h"

#include "core/port/support_headers.h"
#include "core/source/conditions.h"

namespace crosslane {
namespace {

template <class Map> auto entriesOf(const Map& map, std::string_view name) {
  const auto found = map.find(name);
  return found == map.end() ? std::span<const typename Map::mapped_type::value_type>() : found->second;
}

KnownMacros hostMacros(const PortOptions& options) {
  KnownMacros macros{{"__CUDACC__", 1},
                     {"__NVCC__", 1},
                     {"__CUDACC_VER_MAJOR__", 13},
                     {"__CUDACC_VER_MINOR__", 0},
                     {"CUDART_VERSION", 13000},
                     {"CUDA_VERSION", 13000},
                     {"__LP64__", 1},
                     {"__linux__", 1}};
  for (const char* name :
       {"__CUDA_ARCH__", "__CUDACC_RTC__", "_WIN32", "_WIN64", "WIN32", "WIN64", "_MSC_VER", "__APPLE__"})
    macros[name] = std::nullopt;
  for (const std::string& define : options.flags.defines) {
    const std::size_t equals = define.find('=');
    if (const auto value = equals == std::string::npos ? 1 : integerValue(std::string_view(define).substr(equals + 1)))
      macros[define.substr(0, equals)] = value;
  }
  return macros;
}

} // namespace

ProgramFile::ProgramFile(SourceFile file, const PortOptions& options) : ParsedFile(std::move(file)) {
  KnownMacros macros = hostMacros(options);
  for (const Directive& directive : tokens.directives())
    if (isOneOf(directive.name, {"define", "undef"})) macros.erase(std::string(tokens[directive.tokens.begin].text));
  skippedOnHost_ = skippedBranches(tokens, macros);
  macros["__CUDA_ARCH__"] = cudaArchitectureNumber(options.cudaArchitecture);
  skippedOnDevice_ = skippedBranches(tokens, macros);
}

bool ProgramFile::holdsKernels() const {
  return isOneOf(extensionOf(output), {".hip", ".cu", ".cuh"}) ||
         (!isHeaderPath(output) && tokens.contains(tokens.code(), {"__global__", "<<<"}));
}

std::string ProgramFile::includeOf(const Path& target) const {
  return '"' + ("/" / target).lexically_relative(("/" / output).parent_path()).string() + '"';
}

bool ProgramFile::isSkipped(std::size_t index) const {
  return isSkippedOnDevice(index) && anyContains(skippedOnHost_, tokens[index].range.begin);
}

bool ProgramFile::isSkippedOnDevice(std::size_t index) const {
  return anyContains(skippedOnDevice_, tokens[index].range.begin);
}

std::vector<const ProgramFile*> reachedFrom(const ProgramFile& unit) {
  std::vector<const ProgramFile*> reached{&unit};
  std::unordered_set<const ProgramFile*> seen{&unit};
  for (std::size_t next = 0; next < reached.size(); ++next)
    for (const auto& [token, header] : reached[next]->includes)
      if (seen.insert(header).second) reached.push_back(header);
  return reached;
}

std::vector<TokenRange> Program::Call::arguments() const {
  return file->tokens.split(file->tokens.inside(argumentsOf(file->tokens, name)));
}

Program::Program(std::vector<const ProgramFile*> files) : files_(std::move(files)) {
  for (const ProgramFile* file : files_) {
    for (const Function& function : file->outline.functions())
      functions_[file->tokens[function.name].text].push_back({file, &function});
    for (const Macro& macro : file->outline.macros()) macros_[file->tokens[macro.name].text].push_back({file, &macro});
  }
  for (const ProgramFile* file : files_) addUses(*file);
}

void Program::addUses(const ProgramFile& file) {
  const Tokens& tokens = file.tokens;
  for (const std::size_t index : tokens.all().indices()) {
    const Token& token = tokens[index];
    if (!token.isIdentifier()) continue;
    identifiers_.insert(token.text);
    if (!tokens[index + 1].is({"(", "<", "<<<"}) || !defines(token.text)) continue;
    const Function* function = file.outline.functionAt(index + 1);
    const Macro* macro = file.outline.macroAt(index);
    const bool isDefinition = (function != nullptr && function->name == index && isDeclared(tokens, index)) ||
                              (macro != nullptr && macro->name == index);
    if (!isDefinition && argumentsOf(tokens, index) != noToken) calls_[token.text].push_back({&file, index});
  }
}

bool Program::expandsTo(const Tokens& tokens, TokenRange range, std::initializer_list<std::string_view> words) const {
  std::set<const Macro*> seen;
  for (std::vector<std::pair<const Tokens*, TokenRange>> work{{&tokens, range}}; !work.empty();) {
    const auto [in, part] = work.back();
    work.pop_back();
    if (in->contains(part, words)) return true;
    for (const std::size_t index : part.indices())
      for (const auto& [file, macro] : macrosNamed((*in)[index].text))
        if (seen.insert(macro).second) work.emplace_back(&file->tokens, macro->body);
  }
  return false;
}

std::span<const Program::Call> Program::callsOf(std::string_view name) const { return entriesOf(calls_, name); }

std::span<const Program::Definition<Function>> Program::functionsNamed(std::string_view name) const {
  return entriesOf(functions_, name);
}

std::span<const Program::Definition<Macro>> Program::macrosNamed(std::string_view name) const {
  return entriesOf(macros_, name);
}

} // namespace crosslane
