#include "core/analysis/statement.h"

#include "core/base/text.h"
#include "core/listing/sass_text.h"

namespace crosslane {
namespace {

constexpr std::string_view space = " \t\r\n";

bool isWordCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || contains("_%$.", {&c, 1}); }

std::string_view takeWord(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n(;"));
  text = trim(text.substr(word.size()));
  return word;
}

std::vector<std::string_view> splitOperands(std::string_view text) {
  std::vector<std::string_view> operands;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= text.size() && !text.empty(); ++i) {
    if (i == text.size() || (text[i] == ',' && depth <= 0)) {
      operands.push_back(trim(text.substr(start, i - start)));
      start = i + 1;
    } else {
      depth += int{contains("([{", text.substr(i, 1))} - int{contains(")]}", text.substr(i, 1))};
    }
  }
  return operands;
}

void addStatement(std::string_view text, std::vector<AsmStatement>& statements) {
  AsmStatement statement;
  text = trim(text);
  if (text.starts_with('@')) statement.guard = takeWord(text);
  statement.mnemonic = takeWord(text);
  if (statement.mnemonic.empty()) return;
  statement.rest = text;
  statement.operands = splitOperands(text);
  statements.push_back(std::move(statement));
}

std::string_view withoutBracesAndLabels(std::string_view text) {
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of("{} \t\r\n"), text.size()));
    const std::size_t end = std::ranges::find_if_not(text, isWordCharacter) - text.begin();
    const std::size_t next = text.find_first_not_of(space, end);
    if (next == std::string_view::npos || text[next] != ':' || text.substr(next).starts_with("::")) return text;
    text.remove_prefix(next + 1);
  }
}

} // namespace

std::string_view AsmStatement::opcode() const {
  std::string_view name = mnemonic.substr(0, mnemonic.find('.', 1));
  for (const std::string_view suffix : {"_dpp", "_sdwa", "_e32", "_e64"})
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  return name;
}

bool AsmStatement::has(std::string_view modifier) const {
  for (std::size_t dot = mnemonic.find('.'); dot != std::string_view::npos;) {
    const std::size_t next = mnemonic.find('.', dot + 1);
    if (mnemonic.substr(dot + 1, next - dot - 1) == modifier) return true;
    dot = next;
  }
  return false;
}

std::vector<AsmStatement> parseStatements(View view, std::string_view text) {
  std::vector<AsmStatement> statements;
  if (view == View::Ptx) {
    for (const std::string_view piece : split(text, ';'))
      if (const std::string_view code = withoutBracesAndLabels(piece); !code.starts_with('.'))
        addStatement(code, statements);
  } else if (view == View::Sass) {
    if (trim(text).starts_with("/*") && contains(text, "*/")) text.remove_prefix(text.find("*/") + 2);
    text = trim(text.substr(0, text.find_first_of(";}")));
    addStatement(text.substr(text.starts_with('{') ? 1 : 0), statements);
  } else {
    // RDNA 3 issues two instructions as one.
    const std::size_t joint = view == View::Amdgcn ? text.find(" :: ") : std::string_view::npos;
    addStatement(withoutBracesAndLabels(text.substr(0, joint)), statements);
    if (joint != std::string_view::npos) addStatement(text.substr(joint + 4), statements);
  }
  return statements;
}

std::string_view withoutAddress(std::string_view line) {
  return trim(line.substr(sassAddress(line) ? line.find("*/") + 2 : 0));
}

std::vector<std::string_view> wordsOf(std::string_view text) {
  std::vector<std::string_view> words;
  for (const auto* start = text.begin(); (start = std::find_if(start, text.end(), isWordCharacter)) != text.end();)
    start = words.emplace_back(start, std::find_if_not(start, text.end(), isWordCharacter)).end();
  return words;
}

bool startsWithOneOf(std::string_view word, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

} // namespace crosslane
