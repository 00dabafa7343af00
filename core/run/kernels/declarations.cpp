#include "core/run/kernels/declarations.h"

#include "core/base/symbols.h"
#include "core/base/text.h"
#include "core/source/clang_unit.h"
#include "core/toolchain/build_folder.h"

#include <fmt/core.h>

#include <map>
#include <utility>

namespace crosslane {
namespace {

constexpr std::string_view probePrefix = "crosslane_probe_";
/// Pointers to pointers are followed this far.
constexpr int maxPointerDepth = 2;
/// A larger type is compared as bytes.
constexpr std::size_t maxFields = 1 << 18;

Layout layoutOf(CXType type, int depth);

std::optional<Scalar> scalarOf(CXType type) {
  const auto size = static_cast<std::size_t>(clang_Type_getSizeOf(type));
  switch (type.kind) {
  case CXType_Bool: return Scalar::Bool;
  case CXType_Half:
  case CXType_Float16: return Scalar::F16;
  case CXType_BFloat16: return Scalar::BF16;
  case CXType_Float: return Scalar::F32;
  case CXType_Double: return Scalar::F64;
  case CXType_Enum:
    return scalarOf(clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type))));
  default: break;
  }
  if (type.kind >= CXType_Char_U && type.kind <= CXType_LongLong && size <= 8)
    return integerOfSize(size, type.kind >= CXType_Char_S);
  if (type.kind != CXType_Record) return std::nullopt;
  // These keep their bits in an integer member.
  const std::string name = takeString(clang_getCursorSpelling(clang_getTypeDeclaration(type)));
  if (name == "__half") return Scalar::F16;
  if (name == "__nv_bfloat16" || name == "__hip_bfloat16") return Scalar::BF16;
  return std::nullopt;
}

void place(Layout& whole, const Layout& part, std::size_t offset, const std::string& path) {
  for (const Field& field : part.fields)
    whole.fields.push_back({offset + field.offset, field.type, path + field.path, field.pointee});
}

/// As the widest integers that divide it.
Layout opaque(std::size_t size) {
  const Layout word = Layout::of(size % 4 == 0 ? Scalar::U32 : Scalar::U8);
  Layout layout{.size = size};
  for (std::size_t offset = 0; offset < size; offset += word.size)
    place(layout, word, offset, fmt::format("+{}", offset));
  return layout;
}

std::size_t bytesInFields(const Layout& layout) {
  std::size_t bytes = 0;
  for (const Field& field : layout.fields) bytes += sizeOf(field.type);
  return bytes;
}

template <class Visitor> std::vector<CXCursor> collect(Visitor visit, CXType record) {
  std::vector<CXCursor> cursors;
  visit(
      record,
      [](CXCursor cursor, CXClientData found) {
        static_cast<std::vector<CXCursor>*>(found)->push_back(cursor);
        return CXVisit_Continue;
      },
      &cursors);
  return cursors;
}

/// Bit-fields are compared as the bytes that hold them.
Layout bitFieldLayout(long long firstBit, int width) {
  Layout layout;
  for (; static_cast<long long>(layout.size) * 8 < firstBit % 8 + width; ++layout.size)
    layout.fields.push_back({layout.size});
  return layout;
}

Layout recordLayout(CXType type, std::size_t size, int depth) {
  const CXCursor record = clang_getTypeDeclaration(type);
  Layout layout{.size = size};
  for (const CXCursor base : collect(clang_visitCXXBaseClasses, type))
    if (const long long bits = clang_getOffsetOfBase(record, base); bits >= 0)
      place(layout, layoutOf(clang_getCursorType(base), depth), bits / 8, "");
  for (const CXCursor field : collect(clang_Type_visitFields, type)) {
    const long long bits = clang_Cursor_getOffsetOfField(field);
    if (bits < 0) return opaque(size);
    const std::string name = takeString(clang_getCursorSpelling(field));
    const Layout part = clang_Cursor_isBitField(field) != 0 ? bitFieldLayout(bits, clang_getFieldDeclBitWidth(field))
                                                            : layoutOf(clang_getCursorType(field), depth);
    // A union is read as the first of its members that covers the most bytes.
    if (record.kind == CXCursor_UnionDecl) {
      if (bytesInFields(part) <= bytesInFields(layout)) continue;
      layout.fields.clear();
    }
    place(layout, part, bits / 8, name.empty() || contains(name, "(") ? "" : "." + name);
  }
  const auto repeats = std::ranges::unique(layout.fields, {}, &Field::offset);
  layout.fields.erase(repeats.begin(), repeats.end());
  return layout;
}

Layout pointerLayout(CXType target, int depth) {
  Layout layout = Layout::of(Scalar::Pointer);
  if (depth >= maxPointerDepth || clang_getCanonicalType(target).kind == CXType_FunctionProto) return layout;
  Layout pointee = layoutOf(target, depth + 1);
  if (pointee.size == 0 || pointee.fields.size() > maxFields) pointee = Layout::of(Scalar::U8);
  layout.fields[0].pointee = std::make_shared<Layout>(std::move(pointee));
  return layout;
}

/// Empty for an incomplete type.
Layout layoutOf(CXType type, int depth) {
  type = clang_getCanonicalType(type);
  if (type.kind == CXType_Pointer || type.kind == CXType_LValueReference)
    return pointerLayout(clang_getPointeeType(type), depth);
  const long long size = type.kind == CXType_Void ? 0 : clang_Type_getSizeOf(type);
  if (size <= 0 || std::cmp_greater(size, maxFields * 4)) return {};
  if (const std::optional<Scalar> scalar = scalarOf(type)) return Layout::of(*scalar);
  if (type.kind == CXType_Record) return recordLayout(type, size, depth);
  if (type.kind != CXType_ConstantArray && type.kind != CXType_Vector && type.kind != CXType_ExtVector)
    return opaque(size);
  const Layout element = layoutOf(clang_getElementType(type), depth);
  Layout layout{.size = static_cast<std::size_t>(size)};
  for (long long i = 0; i < clang_getNumElements(type); ++i)
    place(layout, element, i * element.size, fmt::format("[{}]", i));
  return layout;
}

/// libclang does not visit a template's instances, but it follows a reference to one.
std::string probeFor(const KernelInfo& kernel, std::size_t index) {
  const std::string signature = demangle(kernel.symbol);
  if (signature == kernel.symbol || contains(signature, "{")) return "";
  std::size_t open = signature.size();
  for (int depth = 0; open-- > 0;) {
    depth += static_cast<int>(signature[open] == ')') - static_cast<int>(signature[open] == '(');
    if (depth == 0) break;
  }
  const std::size_t start = signature.starts_with("void ") ? 5 : 0;
  std::string probe = fmt::format("void (*{}{}){} = &{};\n", probePrefix, index, signature.substr(open),
                                  signature.substr(start, open - start));
  replaceAll(probe, "(anonymous namespace)::", "");
  return probe;
}

/// The functions and variables at namespace scope by symbol, and the targets of the probes by name.
std::map<std::string, CXCursor> findDeclarations(const ClangUnit& unit) {
  std::map<std::string, CXCursor> found;
  visitChildren(unit.root(), [&](CXCursor cursor) {
    if (clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)) != 0) return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec) return CXChildVisit_Recurse;
    if (cursor.kind != CXCursor_FunctionDecl && cursor.kind != CXCursor_VarDecl) return CXChildVisit_Continue;
    const std::string name = takeString(clang_getCursorSpelling(cursor));
    if (name.starts_with(probePrefix)) {
      visitChildren(cursor, [&](CXCursor part) {
        if (part.kind == CXCursor_DeclRefExpr && clang_getCursorReferenced(part).kind == CXCursor_FunctionDecl)
          found.emplace(name, clang_getCursorReferenced(part));
        return CXChildVisit_Recurse;
      });
    } else if (clang_isInvalidDeclaration(cursor) == 0) {
      found[name == "main" ? name : demangle(takeString(clang_Cursor_getMangling(cursor)))] = cursor;
    }
    return CXChildVisit_Continue;
  });
  return found;
}

std::set<std::string> findKernelTemplates(const ClangUnit& unit) {
  std::set<std::string> names;
  visitChildren(unit.root(), [&](CXCursor cursor) {
    if (clang_Location_isFromMainFile(clang_getCursorLocation(cursor)) == 0) return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_Namespace) return CXChildVisit_Recurse;
    if (cursor.kind == CXCursor_FunctionTemplate)
      visitChildren(cursor, [&](CXCursor part) {
        if (part.kind == CXCursor_CUDAGlobalAttr) names.insert(takeString(clang_getCursorSpelling(cursor)));
        return CXChildVisit_Continue;
      });
    return CXChildVisit_Continue;
  });
  return names;
}

bool isInstantiated(const std::string& name, const Inventory& inventory) {
  return std::ranges::any_of(inventory.kernels, [&](const KernelInfo& kernel) {
    return contains("::" + shortName(kernel.symbol), "::" + name + '<');
  });
}

/// As `void*` does, where the instructions know better.
bool pointsToBytes(const Layout& layout) { return layout.pointee() != nullptr && layout.pointee()->size == 1; }

bool pointsToFloats(const Layout& layout) {
  return layout.pointee() != nullptr && isFloat(layout.pointee()->fields.front().type);
}

void declare(KernelInfo& kernel, CXCursor function) {
  if (std::cmp_not_equal(clang_Cursor_getNumArguments(function), kernel.parameters.size())) return;
  const CXType type = clang_getCanonicalType(clang_getCursorType(function));
  std::vector<ParameterInfo> parameters = kernel.parameters;
  for (unsigned i = 0; i < parameters.size(); ++i) {
    Layout layout = layoutOf(clang_getArgType(type, i), 0);
    if (layout.size != parameters[i].layout.size) return;
    if (!pointsToBytes(layout) || !pointsToFloats(parameters[i].layout)) parameters[i].layout = std::move(layout);
    if (std::string name = takeString(clang_getCursorSpelling(clang_Cursor_getArgument(function, i))); !name.empty())
      parameters[i].name = std::move(name);
  }
  kernel.parameters = std::move(parameters);
  kernel.isDeclared = true;
}

void declare(VariableInfo& variable, CXCursor declaration) {
  CXType type = clang_getCanonicalType(clang_getCursorType(declaration));
  while (type.kind == CXType_ConstantArray) type = clang_getElementType(type);
  Layout layout = layoutOf(type, 1);
  variable.isDeclared = true;
  if (layout.size != 0 && variable.size % layout.size == 0) variable.layout = std::move(layout);
}

} // namespace

void addDeclarations(Inventory& inventory, const CompileRequest& request, const Toolchain& toolchain) {
  // The folder gives the companions a place on disk.
  const BuildFolder folder(request, {});
  SourceFile source{folder.source(), request.source.text + "\n\n", request.source.language};
  for (std::size_t i = 0; i < inventory.kernels.size(); ++i)
    if (!inventory.kernels[i].isDeclared) source.text += probeFor(inventory.kernels[i], i);
  CompileFlags flags = folder.request().flags;
  for (Path& searched : flags.includeFolders) searched = source.path.parent_path() / searched;
  flags.includeFolders.insert(flags.includeFolders.begin(),
                              {source.path.parent_path(), request.source.path.parent_path()});
  const ClangUnit unit(source, flags, toolchain, request.architecture);

  const std::map<std::string, CXCursor> found = findDeclarations(unit);
  inventory.isProgram |= found.contains("main");
  for (const std::string& name : findKernelTemplates(unit))
    if (!isInstantiated(name, inventory)) inventory.idleTemplates.insert(name);
  for (std::size_t i = 0; i < inventory.kernels.size(); ++i) {
    auto function = found.find(demangle(inventory.kernels[i].symbol));
    if (function == found.end()) function = found.find(fmt::format("{}{}", probePrefix, i));
    if (function != found.end()) declare(inventory.kernels[i], function->second);
  }
  for (VariableInfo& variable : inventory.variables)
    if (const auto declaration = found.find(demangle(variable.symbol)); declaration != found.end())
      declare(variable, declaration->second);
}

} // namespace crosslane
