#include "core/port/ptx/inline/asm_rule.h"

#include "core/base/text.h"
#include "core/port/ptx/inline/carry.h"
#include "core/port/ptx/inline/translate.h"
#include "core/port/ptx/instructions/instructions.h"

#include <fmt/format.h>

namespace crosslane {
namespace lift {
namespace {

using Registers = std::map<std::string, SharedRegister>;

constexpr std::pair<std::string_view, std::string_view> plainTypeNames[] = {
    {"u8", "uint8_t"},  {"u16", "uint16_t"}, {"u32", "uint32_t"}, {"u64", "uint64_t"}, {"s8", "int8_t"},
    {"s16", "int16_t"}, {"s32", "int32_t"},  {"s64", "int64_t"},  {"f32", "float"},    {"f64", "double"}};

void collectNames(const ptx::Operand& operand, std::set<std::string>& names) {
  names.insert(operand.name);
  for (const ptx::Operand& element : operand.elements) collectNames(element, names);
}

/// Declares in their function the registers that one statement declares outside braces and another uses.
Registers shareRegisters(std::span<const AsmStatement> ofOneFunction, Names names) {
  std::vector<const ptx::Variable*> declared;
  std::set<std::string> borrowed;
  for (const AsmStatement& statement : ofOneFunction)
    statement.forEachForm([&](const AsmForm& form) {
      std::set<std::string> used, own;
      int depth = 0;
      for (const auto& [line, content] : form.statements) {
        depth += std::holds_alternative<ptx::ScopeBegin>(content) ? 1
                 : std::holds_alternative<ptx::ScopeEnd>(content) ? -1
                                                                  : 0;
        if (const auto* variable = std::get_if<ptx::Variable>(&content)) {
          own.insert(variable->name);
          if (depth == 0 && variable->type && variable->vectorLength == 1) declared.push_back(variable);
        } else if (const auto* instruction = std::get_if<ptx::Instruction>(&content)) {
          if (instruction->guard) used.insert(instruction->guard->name);
          for (const ptx::Operand& operand : instruction->operands) collectNames(operand, used);
        }
      }
      std::ranges::set_difference(used, own, std::inserter(borrowed, borrowed.end()));
    });

  Registers registers;
  const AsmStatement& first = ofOneFunction[0];
  for (const ptx::Variable* variable : declared)
    for (auto name = borrowed.lower_bound(variable->name); name != borrowed.end() && name->starts_with(variable->name);
         ++name) {
      const bool isIt = variable->nameCount
                            ? name->find_first_not_of("0123456789", variable->name.size()) == std::string::npos
                            : *name == variable->name;
      if (!isIt || ofOneFunction.size() == 1 || first.holder.isMacro || first.holder.name == noToken ||
          registers.contains(*name))
        continue;
      const Scalar type = Scalar::of(*variable->type);
      const SharedRegister& shared =
          registers[*name] = {names.fresh("ptx_" + name->substr(name->starts_with('%') ? 1 : 0)), type};
      declareAtTop(*first.rewriter, first.holder, fmt::format("{} {} = {{}};", type.name(), shared.variable),
                   "Several asm statements share this register.");
    }
  return registers;
}

/// The lines of an asm statement's text, with single spaces.
std::vector<std::string> commentLines(const std::string& text) {
  std::vector<std::string> lines;
  for (const std::string_view raw : split(text, '\n')) {
    std::string line;
    for (const char c : trim(raw))
      if (const bool isBlank = static_cast<unsigned char>(c) <= ' ' || c == '\\'; !isBlank || !line.ends_with(' '))
        line += isBlank ? ' ' : c;
    replaceAll(line, "*/", "* /");
    replaceAll(line, "/*", "/ *");
    if (line.find_first_not_of("{} ") != std::string::npos) lines.push_back(std::move(line));
  }
  return lines;
}

/// Writes the C++ for one statement in its place.
class Replacer {
public:
  Replacer(const AsmStatement& statement, const SharedState& shared, const Style& style)
      : statement_(statement), shared_(shared), style_(style), rewriter_(*statement.rewriter),
        tokens_(rewriter_.tokens), isInMacro_(tokens_.directiveOf(statement.tokens.begin) != nullptr) {}

  void run() {
    for (const AsmBranch& branch : statement_.branches) {
      addDirectives(branch.directives);
      if (branch.selector.empty())
        addForm(branch.forms[0], 1);
      else
        addChoice(branch);
    }
    addDirectives(statement_.closingDirectives);
    if (isBlocked_) return;

    const bool hasSemicolon = tokens_[statement_.tokens.end] == ";";
    const ByteRange bytes = tokens_.bytes({statement_.tokens.begin, statement_.tokens.end + (hasSemicolon ? 1 : 0)});
    keepComments(bytes);
    const std::string code = isSingleStatement() ? oneLine(bytes, hasSemicolon) : block(bytes, hasSemicolon);
    if (style_.ptxPrefix == "ptx::" && contains(code, "ptx::")) headers_.emplace(aliasHeader);
    for (const std::string& header : headers_) rewriter_.include(header);
    rewriter_.replace(bytes, code, "AMD GPUs do not run PTX. This C++ computes the same.");
  }

private:
  struct Row {
    enum class Kind { Code, Comment, Directive };

    Kind kind;
    unsigned depth;
    std::string text;
  };

  void addCode(unsigned depth, std::string text) { rows_.push_back({Row::Kind::Code, depth, std::move(text)}); }

  void addDirectives(const std::vector<std::string>& directives) {
    for (const std::string& directive : directives) rows_.push_back({Row::Kind::Directive, 0, directive});
  }

  void addForm(const AsmForm& form, unsigned depth) {
    Translation translation = translate(form, statement_, shared_, style_);
    for (Remark& remark : translation.remarks)
      if (causes_.insert(remark.cause).second)
        rewriter_.report(statement_.tokens.begin,
                         {std::move(remark.id), remark.severity, std::move(remark.cause), std::move(remark.fix)});
    isBlocked_ |= translation.isBlocked;
    headers_.merge(translation.headers);
    // A label of this kind belongs to its braces, so the statement can occur many times in one function.
    if (!translation.code.labels.empty())
      addCode(depth, fmt::format("__label__ {};", fmt::join(translation.code.labels, ", ")));
    for (std::string& line : commentLines(form.text)) rows_.push_back({Row::Kind::Comment, depth, std::move(line)});
    for (Line& line : translation.code.lines)
      if (!line.text.starts_with('#')) addCode(depth + line.depth, safeFromMacros(std::move(line.text)));
  }

  /// With `#define u32 unsigned`, `ptx::u32` would be no name.
  std::string safeFromMacros(std::string code) const {
    for (const auto& [name, plain] : plainTypeNames)
      if (!rewriter_.program.macrosNamed(name).empty())
        for (const char* end : {",", ">"})
          replaceAll(code, fmt::format("{}{}{}", style_.ptxPrefix, name, end), fmt::format("{}{}", plain, end));
    return code;
  }

  void addChoice(const AsmBranch& branch) {
    headers_.emplace(glueHeader);
    std::vector<std::string> keys;
    keys.reserve(branch.forms.size());
    for (const AsmForm& form : branch.forms) keys.push_back(stringLiteral(form.key));
    const std::string index =
        Names([&](const std::string& name) { return rewriter_.program.mentions(name); }).fresh("form");
    addCode(1, fmt::format("constexpr int {} = {}index_of({}, {{{}}});", index, style_.ptxPrefix, branch.selector,
                           fmt::join(keys, ", ")));
    addCode(1, fmt::format(R"(static_assert({} >= 0, "this PTX was not ported: port the file again");)", index));
    for (std::size_t form = 0; form < keys.size(); ++form) {
      addCode(1, fmt::format("{}if constexpr ({} == {}) {{", form == 0 ? "" : "} else ", index, form));
      addForm(branch.forms[form], 2);
    }
    addCode(1, "}");
  }

  /// The user's comments between the statement's tokens come before the C++.
  void keepComments(ByteRange bytes) {
    const std::vector<ByteRange>& comments = tokens_.comments();
    auto place = std::ranges::find_if(rows_, [](const Row& row) { return !row.text.starts_with("__label__"); });
    for (auto comment = std::ranges::lower_bound(comments, bytes.begin, {}, &ByteRange::begin);
         comment != comments.end() && comment->end <= bytes.end; ++comment) {
      std::string_view text = comment->of(rewriter_.file.source.text);
      text = text.substr(2, text.size() - (text[1] == '*' ? 4 : 2));
      for (std::string& line : commentLines(std::string(text)))
        place = rows_.insert(place, {Row::Kind::Comment, 1, std::move(line)}) + 1;
    }
  }

  bool isSingleStatement() const {
    return rows_.size() == 2 && rows_[0].kind == Row::Kind::Comment && rows_[1].kind == Row::Kind::Code &&
           !rows_[1].text.starts_with("if ") && !rows_[1].text.starts_with("const ");
  }

  std::string oneLine(ByteRange bytes, bool hasSemicolon) const {
    const std::string& source = rewriter_.file.source.text;
    const std::string &comment = rows_[0].text, &code = rows_[1].text;
    if (!hasSemicolon) return fmt::format("/* {} */ {}", comment, code.substr(0, code.size() - 1));
    const std::string_view rest =
        trim(std::string_view(source).substr(bytes.end, source.find('\n', bytes.end) - bytes.end));
    if (!isInMacro_ && (rest.empty() || rest.starts_with("//"))) return fmt::format("{} // {}", code, comment);
    return fmt::format("{} /* {} */", code, comment);
  }

  std::string block(ByteRange bytes, bool hasSemicolon) const {
    const std::string_view margin = rewriter_.file.indentation(bytes.begin);
    const std::string_view lineEnd = isInMacro_ ? " \\\n" : "\n";
    const std::string_view unit = margin.starts_with('\t') ? "\t" : "  ";
    std::string text = hasSemicolon ? "{" : "do {";
    for (const auto& [kind, depth, row] : rows_) {
      text += lineEnd;
      if (kind != Row::Kind::Directive) text += margin;
      for (unsigned level = 0; level < depth; ++level) text += unit;
      text += kind != Row::Kind::Comment ? row : isInMacro_ ? "/* " + row + " */" : "// " + row;
    }
    if (!rows_.empty()) text += fmt::format("{}{}", lineEnd, margin);
    return text + (hasSemicolon ? "}" : "} while (0)");
  }

  const AsmStatement& statement_;
  const SharedState& shared_;
  const Style& style_;
  Rewriter& rewriter_;
  const Tokens& tokens_;
  bool isInMacro_;
  bool isBlocked_ = false;
  std::vector<Row> rows_;
  std::set<std::string> headers_;
  std::set<std::string> causes_;
};

} // namespace
} // namespace lift

void portInlineAsm(std::span<Rewriter> files) {
  using namespace lift;
  const std::vector<AsmStatement> statements = findAsmStatements(files);
  if (statements.empty()) return;
  const Program& program = files[0].program;
  const Style style{.ptxPrefix = program.mentions("ptx") ? "crosslane::ptx::" : "ptx::", .isInline = true};
  Names names([&](const std::string& name) { return program.mentions(name); });
  const std::string carry = names.fresh(program.mentions("carry") ? "carry_flag" : "carry");
  const std::set<const AsmStatement*> sharingCarry = routeCarry(files, statements, carry);
  // An operand may call a helper that has just been given the flag.
  for (Rewriter& rewriter : files) rewriter.finishRule();
  const std::vector<AsmStatement> current = sharingCarry.empty() ? statements : findAsmStatements(files);

  for (auto first = current.begin(); first != current.end();) {
    const auto last = std::find_if(first, current.end(), [&](const AsmStatement& other) {
      return other.rewriter != first->rewriter || other.holder.name != first->holder.name;
    });
    SharedState shared{.registers = shareRegisters({first, last}, names)};
    for (; first != last; ++first) {
      shared.carry = sharingCarry.contains(&statements[first - current.begin()]) ? carry : "";
      if (first->problem)
        first->rewriter->report(first->tokens.begin, *first->problem);
      else
        Replacer(*first, shared, style).run();
    }
  }
}

} // namespace crosslane
