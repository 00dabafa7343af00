#include "core/port/rules/plain_types.h"

#include "core/source/statements.h"

namespace crosslane {
namespace {

class PlainTypeFinder {
public:
  explicit PlainTypeFinder(const Program& program) : program_(program) {
    for (const ProgramFile* file : program.files()) findAliases(*file);
    for (const ProgramFile* file : program.files()) findStructs(file->tokens);
    for (const ProgramFile* file : program.files()) findUses(*file);
  }

  const VectorTypes& types() const { return plain_; }

private:
  /// The vectors in a struct, each with the number of members before it.
  using Members = std::vector<std::pair<std::size_t, std::string_view>>;

  VectorTypes typesIn(const Tokens& tokens, TokenRange range) const {
    VectorTypes types;
    for (const std::size_t index : range.indices()) {
      for (const std::string_view type : {vectorTypeOf(tokens[index].text), complexTypeOf(tokens[index])})
        if (!type.empty()) types.insert(type);
      if (const auto alias = aliases_.find(tokens[index].text); alias != aliases_.end())
        types.insert(alias->second.begin(), alias->second.end());
    }
    return types;
  }

  void addAlias(const Tokens& tokens, std::size_t name, TokenRange type) {
    if (tokens.contains(type, {"{", "(", "*"})) return;
    if (VectorTypes types = typesIn(tokens, type); !types.empty()) aliases_[tokens[name].text].merge(types);
  }

  void findAliases(const ProgramFile& file) {
    const Tokens& tokens = file.tokens;
    for (const Macro& macro : file.outline.macros()) addAlias(tokens, macro.name, macro.body);
    for (const std::size_t index : tokens.code().indices()) {
      if (!tokens[index].is({"typedef", "using"})) continue;
      const TokenRange rest = expressionFrom(tokens, index + 1);
      addAlias(tokens, tokens[index] == "using" ? rest.begin : rest.end - 1, rest);
    }
  }

  void findStructs(const Tokens& tokens) {
    for (const std::size_t index : tokens.code().indices()) {
      const std::size_t open = index + (tokens[index + 1] == "{" ? 1 : 2);
      if (tokens[index] != "struct" || tokens[open] != "{") continue;
      const Members members = membersIn(tokens, tokens.inside(open));
      if (members.empty()) continue;
      if (open != index + 1) members_[tokens[index + 1].text] = members;
      if (tokens[index - 1] == "typedef") members_[tokens[tokens.skip(open)].text] = members;
    }
  }

  Members membersIn(const Tokens& tokens, TokenRange body) const {
    Members members;
    std::size_t place = 0;
    for (std::size_t at = body.begin; at < body.end; at = tokens.skip(at)) {
      if (tokens[at].is({";", ","}) && tokens[at - 1] != ")") ++place;
      if (!tokens[at + 2].is({";", ",", "["})) continue;
      for (const std::string_view type : typesIn(tokens, {at, at + 1})) members.emplace_back(place, type);
      if (const auto inner = members_.find(tokens[at].text); inner != members_.end())
        for (const auto& [innerPlace, type] : inner->second) members.emplace_back(place + innerPlace, type);
    }
    return members;
  }

  /// The vector types that calls give to the function template in which the token names a parameter.
  VectorTypes templateArgumentsFor(const ProgramFile& file, std::size_t parameter) const {
    const Function* function = file.outline.functionAt(parameter + 1);
    if (function == nullptr || !file.tokens.contains(function->head, {file.tokens[parameter].text})) return {};
    VectorTypes types;
    for (const auto& [caller, name] : program_.callsOf(file.tokens[function->name].text))
      if (const std::size_t end = afterTemplateArguments(caller->tokens, name + 1); end != noToken)
        types.merge(typesIn(caller->tokens, {name, end}));
    return types;
  }

  void findUses(const ProgramFile& file) {
    const Tokens& tokens = file.tokens;
    for (const Function& function : file.outline.functions()) {
      if (tokens[function.name] != "operator" || tokens[function.parameters.begin - 2].is({")", "]", "="})) continue;
      plain_.merge(typesIn(tokens, function.parameters));
      if (takesAnyType(tokens, function)) plain_ = vectorTypes();
    }
    for (const Macro& macro : file.outline.macros()) {
      if (!tokens.contains(macro.body, {"operator"})) continue;
      plain_.merge(typesIn(tokens, macro.body));
      for (const Program::Call& call : program_.callsOf(tokens[macro.name].text))
        plain_.merge(typesIn(call.file->tokens, call.file->tokens.inside(call.name + 1)));
      if (tokens.contains(macro.body, {"##"})) plain_ = vectorTypes();
    }
    for (const std::size_t index : tokens.all().indices())
      if (tokens[index] == "{") findInitializer(file, index);
  }

  /// `template <class T> T operator+(T a, ...)`, outside any class.
  static bool takesAnyType(const Tokens& tokens, const Function& function) {
    const std::size_t first = function.parameters.begin + (tokens[function.parameters.begin] == "const" ? 1 : 0);
    const TokenRange head = function.head;
    return tokens[head.begin] == "template" && tokens[first + 1] != "<" && tokens[first + 1] != "::" &&
           tokens[function.name].parent == noToken && tokens[function.name - 1] != "::" &&
           tokens.contains({head.begin, std::min(head.end, afterTemplateArguments(tokens, head.begin + 1))},
                           {tokens[first].text});
  }

  /// The token that names the type of what braces initialise, where `before` is the name that precedes them.
  static std::size_t typeAt(const ProgramFile& file, std::size_t before) {
    const Tokens& tokens = file.tokens;
    const Function* function = file.outline.functionAt(before);
    if (function != nullptr && tokens[before] == "return") return function->name - 1;
    if (function != nullptr && tokens[before + 1] == "=")
      for (std::size_t at = before; at > function->name; --at)
        if (tokens[at].text == tokens[before].text && isDeclared(tokens, at)) return at - 1;
    return isDeclared(tokens, before) ? before - 1 : before;
  }

  /// CUDA zeroes the members that braces leave out, and lets a struct leave out the braces of its vectors. HIP repeats
  /// a single value, and refuses the rest.
  void findInitializer(const ProgramFile& file, std::size_t open) {
    const Tokens& tokens = file.tokens;
    const TokenRange values = tokens.inside(open);
    std::size_t before = open - (tokens[open - 1] == "=" ? 2 : 1);
    const bool isArray = tokens[before] == "]";
    while (tokens[before] == "]" && tokens[before].partner != noToken) before = tokens[before].partner - 1;
    if (values.empty() || !tokens[before].isIdentifier()) return;
    const std::size_t type = typeAt(file, before);
    const std::vector<TokenRange> parts = tokens.split(values);
    const auto isNumber = [&](std::size_t place) {
      return place < parts.size() &&
             tokens[parts[place].begin + (tokens[parts[place].begin] == "-" ? 1 : 0)].kind == Token::Kind::Number;
    };
    VectorTypes types = typesIn(tokens, {type, type + 1});
    // HIP's `T{0}` is all zeros too.
    if (isNumber(0) && (tokens[open - 1] == "=" || values.size() > 1 || tokens[values.begin] != "0"))
      types.merge(templateArgumentsFor(file, type));
    for (const std::string_view name : types) {
      const bool isPartial = isArray ? isNumber(0) : parts.size() < static_cast<std::size_t>(name.back() - '0');
      if (isPartial || tokens[values.begin] == ".") plain_.insert(name);
    }
    if (const auto held = members_.find(tokens[type].text); held != members_.end())
      for (const auto& [place, name] : held->second)
        if (isNumber(place)) plain_.insert(name);
  }

  const Program& program_;
  std::unordered_map<std::string_view, VectorTypes> aliases_;
  /// By the name of their struct.
  std::unordered_map<std::string_view, Members> members_;
  VectorTypes plain_{"long4", "ulong4", "longlong4", "ulonglong4", "double4"};
};

} // namespace

const VectorTypes& vectorTypes() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    for (const char* element : {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "longlong",
                                "ulonglong", "float", "double"})
      for (int size = 1; size <= 4; ++size) all.push_back(element + std::to_string(size));
    return all;
  }();
  static const VectorTypes types(names.begin(), names.end());
  return types;
}

std::string_view vectorTypeOf(std::string_view name) {
  if (name.starts_with("make_")) name.remove_prefix(5);
  if (name.ends_with("_16a")) name.remove_suffix(4);
  if (name.empty() || name.back() < '1' || name.back() > '4') return {};
  const auto found = vectorTypes().find(name);
  return found == vectorTypes().end() ? "" : *found;
}

std::string_view complexTypeOf(const Token& name) {
  if (name.is({"cuComplex", "cuFloatComplex", "cufftComplex"})) return "float2";
  return name.is({"cuDoubleComplex", "cufftDoubleComplex"}) ? "double2" : "";
}

VectorTypes findPlainTypes(const Program& program) { return PlainTypeFinder(program).types(); }

} // namespace crosslane
