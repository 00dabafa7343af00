#include "core/port/ptx/inline/asm_statement.h"

#include "core/base/text.h"
#include "core/ptx/parser.h"

#include <fmt/core.h>

#include <regex>

namespace crosslane::lift {
namespace {

using Kind = Token::Kind;

constexpr std::size_t mostForms = 256;

/// People open a scope in one statement and close it in another.
std::string withoutLoneBraces(std::string text) {
  std::vector<std::size_t> open;
  for (std::size_t at = 0; (at = text.find_first_of("{}", at)) != std::string::npos; ++at) {
    if (text[at] == '{')
      open.push_back(at);
    else if (open.empty())
      text[at] = ' ';
    else
      open.pop_back();
  }
  for (const std::size_t at : open) text[at] = ' ';
  return text;
}

bool matches(const std::string& text, const std::regex& pattern) {
  return std::regex_search(text.substr(0, 400), pattern);
}

bool looksLikePtx(const std::string& text) {
  static const std::regex pattern(
      R"(\.([usb](8|16|32|64)|b?f(16|32|64)|sync|async|pred|cta|gl|sys|aligned|global|arrive)\b|\b(trap|exit|brkpt) *;)");
  return matches(text, pattern);
}

bool looksLikeAmdgcn(const std::string& text) {
  static const std::regex pattern(R"(^\s*(v|s|ds|global|buffer|flat|scratch)_\w)");
  return matches(text, pattern);
}

AsmForm parsed(AsmForm form) try {
  form.statements = ptx::parseInlineAsm(withoutLoneBraces(form.text));
  return form;
} catch (const ptx::SyntaxError& error) {
  throw Error(fmt::format("the text of this asm statement is not PTX: at its {}", error.what()));
}

/// What the program's arrays of that name are initialised with, in any class or namespace.
std::set<std::string> stringsNamed(const Program& program, std::string_view name) {
  std::set<std::string> strings;
  for (const ProgramFile* file : program.files()) {
    const Tokens& tokens = file->tokens;
    for (const std::size_t index : tokens.all().indices()) {
      if (tokens[index] != name || tokens[index + 1] != "[") continue;
      std::size_t at = tokens.skip(index + 1) + 1;
      if (tokens[at - 1] != "=" || tokens[at].kind != Kind::String) continue;
      std::string value;
      while (tokens[at].kind == Kind::String) value += stringValue(tokens[at++].text);
      strings.insert(std::move(value));
    }
  }
  return strings;
}

class Reader {
public:
  Reader(AsmStatement& statement, std::span<Rewriter> files)
      : statement_(statement), files_(files), file_(statement.rewriter->file),
        macro_(file_.outline.macroAt(statement.tokens.begin)) {}

  /// The strings of its template, as far as they were read.
  std::string text;

  void read() {
    const TokenRange inside = file_.tokens.inside(file_.tokens[statement_.tokens.end - 1].partner);
    Pieces pieces = piecesOf(file_, inside);
    for (Piece& piece : pieces) {
      if (piece.kind == Kind::String) text += stringValue(piece.text);
      if (macro_ != nullptr && piece.kind == Kind::Identifier)
        piece.isParameter = piece == "__VA_ARGS__" || file_.tokens.contains(macro_->parameters, {piece.text});
    }
    const ByteRange bytes = file_.tokens.bytes(statement_.tokens);
    const std::vector<Directive>& all = file_.tokens.directives();
    const auto start = [](const Directive& directive) { return directive.range.begin; };
    readBranches(pieces, {std::ranges::lower_bound(all, bytes.begin, {}, start),
                          std::ranges::lower_bound(all, bytes.end, {}, start)});
  }

private:
  std::string ported(const Directive& directive) const {
    return applyEdits(file_.source.text, directive.range, statement_.rewriter->edits());
  }

  /// Reads the statement once for each branch of the first `#if` inside it.
  void readBranches(const Pieces& pieces, std::span<const Directive> directives) {
    if (directives.empty()) return readBranch(pieces);
    const auto end = std::ranges::find(directives, "endif", &Directive::name);
    if (!directives[0].name.starts_with("if") || end == directives.end() || statement_.branches.size() > mostForms ||
        !std::all_of(directives.begin() + 1, end,
                     [](const Directive& directive) { return directive.name.starts_with("el"); }))
      throw Error("the directives inside this asm statement are more than plain #if branches",
                  "Move them out of the statement.");
    const auto readWith = [&](ByteRange kept) {
      Pieces chosen = pieces;
      std::erase_if(chosen, [&](const Piece& piece) {
        const std::size_t place = file_.tokens[piece.token].range.begin;
        return ByteRange{directives[0].range.begin, end->range.end}.contains(place) && !kept.contains(place);
      });
      readBranches(chosen, {end + 1, directives.end()});
    };
    for (auto branch = directives.begin(); branch != end; ++branch) {
      statement_.closingDirectives.push_back(ported(*branch));
      readWith({branch->range.end, branch[1].range.begin});
    }
    if (end[-1].name != "else") {
      statement_.closingDirectives.emplace_back("#else");
      readWith({});
    }
    statement_.closingDirectives.push_back(ported(*end));
  }

  MacroExpander expander(std::size_t choice) const {
    return {statement_.rewriter->program, statement_.rewriter->options.flags, file_, statement_.tokens.begin, choice};
  }

  void readBranch(const Pieces& pieces) {
    AsmBranch& branch = statement_.branches.emplace_back(AsmBranch{std::exchange(statement_.closingDirectives, {})});
    std::vector<Arguments> uses(1);
    try {
      for (const Piece& piece : pieces)
        if (piece.isParameter) uses[0][piece.text] = {piece};
      MacroExpander first = expander(0);
      AsmForm form = readForm(first.expand(pieces, uses[0]));
      if (first.choices() == 1) return addForms(branch, std::move(form));
    } catch (const NeedsArguments&) {
      uses = expander(0).usesOf(file_, *macro_);
    }
    const Pieces selector = selectorOf(pieces);
    std::map<std::string, Pieces> expansions;
    for (const Piece& piece : selector)
      branch.selector += (piece.followsSpace && !branch.selector.empty() ? " " : "") + piece.text;
    for (const Arguments& arguments : uses)
      for (std::size_t choice = 0, choices = 1; choice < choices; ++choice) {
        MacroExpander macros = expander(choice);
        const Pieces expanded = macros.expand(pieces, arguments);
        choices = std::max(choices, macros.choices());
        const Pieces key = macros.expand(selector, arguments);
        std::size_t at = 0;
        const std::string value = readStrings(key, at);
        const auto [earlier, isNew] = expansions.try_emplace(value, expanded);
        if (at < key.size() || !std::ranges::equal(earlier->second, expanded, {}, &Piece::text, &Piece::text))
          throw Error("macros change the operands of this asm statement from one use or build to the next",
                      "Write the statement out for each case.");
        if (!isNew) continue;
        branch.forms.emplace_back(parsed(readForm(expanded))).key = value;
        if (branch.forms.size() > mostForms)
          throw Error(fmt::format("macros give this asm statement over {} forms", mostForms));
      }
  }

  /// A "C" operand is a constant string that becomes part of the text, so each string that it may be gives a form.
  void addForms(AsmBranch& branch, AsmForm form) const {
    const auto operand = std::ranges::find(form.operands, "C", &AsmOperand::constraint);
    if (operand == form.operands.end()) return branch.forms.push_back(parsed(std::move(form)));
    const std::set<std::string> strings = stringsNamed(statement_.rewriter->program, operand->pieces.back().text);
    if (strings.empty() || strings.size() > mostForms)
      throw Error(fmt::format("the text of the \"C\" operand {} cannot be told", operand->expression),
                  "Name an array that a string literal initialises, or write the text into the statement.");
    branch.selector = operand->expression;
    *operand = {"n", "0", {{Kind::Number, "0"}}};
    const std::regex place(fmt::format(R"(%{}(?!\d))", operand - form.operands.begin()));
    for (const std::string& string : strings) {
      AsmForm choice = form;
      choice.text = std::regex_replace(form.text, place, string);
      choice.key = string;
      branch.forms.push_back(parsed(std::move(choice)));
    }
  }

  /// The parts of the template and constraints that are not literals, with " " between them.
  Pieces selectorOf(const Pieces& pieces) const {
    Pieces selector;
    bool isAmongOperands = false;
    for (std::size_t at = 0; at < pieces.size();) {
      const Piece& piece = pieces[at];
      isAmongOperands |= piece == ":" || piece == "::";
      std::size_t end = piece == "(" ? afterBrackets(pieces, at) : at + 1;
      if (piece == "#" || piece.kind == Kind::Identifier) {
        if (piece == "#") end = std::min(end + 1, pieces.size());
        while (end + 1 < pieces.size() && pieces[end] == "##") end += 2;
        const auto macros = statement_.rewriter->program.macrosNamed(piece.text);
        const bool takesArguments = end > at + 1 ? piece != "#" : !macros.empty() && macros[0].item->takesArguments;
        if (takesArguments && end < pieces.size() && pieces[end] == "(") end = afterBrackets(pieces, end);
        if (!isAmongOperands || piece == "#" || piece.isParameter) {
          if (!selector.empty()) selector.push_back({Kind::String, "\" \"", true});
          selector.insert(selector.end(), pieces.begin() + at, pieces.begin() + end)->followsSpace = true;
        }
      }
      at = end;
    }
    return selector;
  }

  static std::string readStrings(const Pieces& pieces, std::size_t& at) {
    std::string value;
    for (; at < pieces.size() && pieces[at].kind == Kind::String; ++at) value += stringValue(pieces[at].text);
    if (at < pieces.size() && pieces[at].isParameter && pieces[at].file != nullptr) throw NeedsArguments();
    return value;
  }

  std::string expressionOf(const Pieces& pieces) const {
    const auto portedText = [&](const ProgramFile* file, TokenRange range) {
      return std::ranges::find(files_, file, [](const Rewriter& rewriter) { return &rewriter.file; })->ported(range);
    };
    const auto isApart = [](const Piece& a, const Piece& b) { return a.file != b.file || a.token + 1 != b.token; };
    if (pieces[0].file != nullptr && std::ranges::adjacent_find(pieces, isApart) == pieces.end())
      return portedText(pieces[0].file, {pieces[0].token, pieces.back().token + 1});
    std::string expression;
    for (const Piece& piece : pieces) {
      if (piece.isParameter && piece.file == nullptr)
        throw Error("a macro's argument changes the operands of this asm statement",
                    "Write the operands out in the statement.");
      expression += piece.followsSpace && !expression.empty() ? " " : "";
      expression += piece.file == nullptr ? piece.text : portedText(piece.file, {piece.token, piece.token + 1});
    }
    return expression;
  }

  AsmForm readForm(const Pieces& pieces) {
    std::size_t at = 0, section = 0;
    AsmForm form{readStrings(pieces, at)};
    if (at > 0) text = form.text;
    while (at < pieces.size()) {
      if (pieces[at] == ":" || pieces[at] == "::" || (pieces[at] == "," && section > 0)) {
        section += std::ranges::count(pieces[at++].text, ':');
        continue;
      }
      const std::size_t start = at;
      std::string constraint = readStrings(pieces, at);
      const bool isOperand = at + 2 < pieces.size() && pieces[at] == "(" && pieces[at + 1] != ")";
      if (at == start || section == 0 || isOperand != (section < 3))
        throw Error(fmt::format("'{}' in this asm statement is neither a string nor an operand",
                                pieces[std::min(at, pieces.size() - 1)].text),
                    "If it is a macro, define it in one of the project's headers or with -D.");
      form.clobbersMemory |= constraint == "memory";
      if (!isOperand) continue;
      const std::size_t end = afterBrackets(pieces, at);
      Pieces inner(pieces.begin() + at + 1, pieces.begin() + end - 1);
      form.operands.push_back({std::move(constraint), expressionOf(inner), std::move(inner)});
      at = end;
    }
    return form;
  }

  AsmStatement& statement_;
  std::span<Rewriter> files_;
  const ProgramFile& file_;
  const Macro* macro_;
};

bool isPtx(const AsmStatement& statement, const std::string& text) {
  const Rewriter& rewriter = *statement.rewriter;
  const Holder& holder = statement.holder;
  bool hasOperands = false, hasNoForm = !statement.problem;
  statement.forEachForm([&](const AsmForm& form) {
    hasOperands |= !form.operands.empty();
    hasNoForm = false;
  });
  if (hasNoForm || looksLikeAmdgcn(text)) return false;
  if (holder.name == noToken || holder.isMacro) return looksLikePtx(text);
  if (!isQualifiedWith(rewriter, holder, {"__host__"}) &&
      isQualifiedWith(rewriter, holder, {"__device__", "__global__"}))
    return hasOperands || !trim(text).empty() || statement.problem;
  // ARM's assembly has types after dots too, but no semicolons.
  return looksLikePtx(text) && contains(text, ";");
}

} // namespace

Holder holderOf(const ProgramFile& file, std::size_t token) {
  const Tokens& tokens = file.tokens;
  if (const Function* function = file.outline.functionAt(token))
    return {function->name, function->head, function->parameters, function->body};
  const Macro* macro = file.outline.macroAt(token);
  if (macro == nullptr) return {};
  Holder holder{macro->name, {}, macro->parameters, macro->body, true};
  for (std::size_t brace = tokens[token].parent; brace != noToken; brace = tokens[brace].parent) {
    const std::size_t close = brace - (tokens[brace - 1] == "const" ? 2 : 1), name = tokens[close].partner - 1;
    if (tokens[brace] != "{" || tokens[close] != ")" || name <= macro->body.begin || name > close ||
        tokens[name].is({"if", "for", "while", "switch", "constexpr", "]"}))
      continue;
    std::size_t start = name;
    while (start > macro->body.begin && !tokens[start - 1].is({";", "{", "}"})) --start;
    if (start < name) holder = {name, {start, name}, tokens.inside(name + 1), {brace, tokens.skip(brace)}};
  }
  return holder;
}

bool isQualifiedWith(const Rewriter& rewriter, const Holder& function, std::initializer_list<std::string_view> words) {
  return rewriter.program.expandsTo(rewriter.tokens, function.head, words);
}

std::vector<AsmStatement> findAsmStatements(std::span<Rewriter> files) {
  std::vector<AsmStatement> statements;
  for (Rewriter& rewriter : files) {
    const Tokens& tokens = rewriter.tokens;
    // The name of a macro that stands for `asm volatile` starts a statement too.
    const auto isKeyword = [](const Token& token) { return token.is({"asm", "__asm", "__asm__"}); };
    const auto isAlias = [&](const Token& token) {
      return std::ranges::any_of(rewriter.program.macrosNamed(token.text), [&](const auto& macro) {
        return !macro.item->takesArguments && macro.item->body.size() <= 2 &&
               isKeyword(macro.file->tokens[macro.item->body.begin]);
      });
    };
    for (const std::size_t index : tokens.all().indices()) {
      if (!tokens[index].isIdentifier() || (!isKeyword(tokens[index]) && !isAlias(tokens[index]))) continue;
      std::size_t open = index + 1;
      while (open < index + 3 && tokens[open].isIdentifier() && !isKeyword(tokens[open])) ++open;
      if (tokens[open] != "(" || tokens[open].partner == noToken) continue;
      AsmStatement statement{&rewriter, {index, tokens.skip(open)}, holderOf(rewriter.file, index)};
      Reader reader(statement, files);
      try {
        reader.read();
      } catch (const Error& error) {
        statement.problem = {"ptx-unreadable", Finding::Severity::BlocksBuild, error.what(),
                             error.cure().empty() ? "Correct the statement, or write what it does in C++."
                                                  : error.cure()};
      }
      if (isPtx(statement, reader.text)) statements.push_back(std::move(statement));
    }
  }
  return statements;
}

} // namespace crosslane::lift
