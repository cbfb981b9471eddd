#include "apps/user_kernel/survey.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "apps/embedded.hpp"
#include "apps/user_kernel/declarations.hpp"
#include "apps/user_kernel/ptx.hpp"
#include "kernels/families/family.hpp"
#include "polytrig/error.hpp"
#include "runtime/device.hpp"
#include "support/text.hpp"

namespace polytrig::apps::user_kernel {
namespace {

constexpr std::string_view kLibraryScopes =
    ":: std:: ::std:: cuda::std:: ::cuda::std:: thrust:: ::thrust::";

/// Structs within structs are followed this far.
constexpr int kMaxStructDepth = 4;

using TypeList = std::vector<std::string>;

std::vector<SourceFile> with_marks(std::vector<SourceFile> files, const std::vector<Site>& sites) {
  std::vector<std::vector<Edit>> edits(files.size());
  for (std::size_t i = 0; i < sites.size(); ++i) {
    const Site& site = sites[i];
    edits[site.file].push_back(
        {site.begin, site.begin, fmt::format("(::polytrig_visit<{}>({}), ", i, site.arguments)});
    edits[site.file].push_back({site.call_end, site.call_end, ")"});
  }
  for (std::size_t i = 0; i < files.size(); ++i) files[i].text = edited(files[i].text, edits[i]);
  return files;
}

/// Text that only looks like a call, such as a member's initialiser, does not compile with a mark.
/// Such sites are removed from `sites`.
CompiledKernel compile_with_marks(const Description& description, const Preprocessed& source,
                                  std::vector<Site>& sites, int architecture) {
  const std::string header(embedded_files().at("apps/user_kernel/skeletons/mark.cuh"));
  for (bool is_first = true;; is_first = false) {
    try {
      return compile_to_ptx(description, header, architecture, with_marks(source.files, sites));
    } catch (const InputError& error) {
      // A fault of the file itself is to be shown in the user's own text.
      if (is_first) compile_to_ptx(description, "", architecture, {});
      const std::string_view message = error.what();
      const auto is_blamed = [&](const Site& site) {
        const std::string name = source.files[site.file].path.filename();
        return message.find(fmt::format("{}({}): error", name, site.line)) != std::string::npos;
      };
      // An error within a macro is reported where the macro is used.
      const auto in_macro = [](const Site& site) { return site.in_macro; };
      // The true calls beside an initialiser are kept if they can be.
      const auto drop = [&](const auto& is_suspect) {
        const auto is_likely = [&](const Site& site) {
          return site.may_be_initialiser && is_suspect(site);
        };
        return std::erase_if(sites, is_likely) > 0 || std::erase_if(sites, is_suspect) > 0;
      };
      if (!drop(is_blamed) && !drop(in_macro)) throw;
    }
  }
}

/// For each site that the kernel reaches, the types of its arguments.
std::map<std::size_t, std::set<TypeList>> marks_of(const PtxSymbols& symbols,
                                                   const std::string& kernel) {
  std::map<std::size_t, std::set<TypeList>> marks;
  for (const std::string& symbol : symbols.reached_from(kernel)) {
    const std::string name = demangled(symbol);
    if (!name.starts_with("void polytrig_mark<")) continue;
    const TypeList parts = template_arguments(name);
    TypeList types(parts.begin() + 1, parts.end());
    // Which sincos is called goes by its results, whatever the angle's type.
    if (types.size() == 3 && types[1] == types[2] && types[2].ends_with('*')) {
      types = {types[2].substr(0, types[2].size() - 1)};
    }
    marks[std::stoul(parts[0])].insert(types);
  }
  return marks;
}

std::optional<Type> type_named(const TypeList& types, const char* f32, const char* f64) {
  const auto all_end_with = [&](std::string_view name) {
    return !types.empty() && std::ranges::all_of(types, [&](const std::string& type) {
      return name.starts_with("::") ? type.ends_with(name) : type == name;
    });
  };
  if (all_end_with(f32)) return Type::f32;
  return all_end_with(f64) ? std::optional(Type::f64) : std::nullopt;
}

/// Tells what is computed, from the name and the arguments' types.
Call call_at(const Site& site, const TypeList& types) {
  const std::string& name = site.spelling.function;
  Call call{.site = site, .function = name};
  const auto complex_type = type_named(types, "::complex<float>", "::complex<double>");
  if (complex_type && (name == "exp" || name == "arg")) {
    call.function = name == "exp" ? "sincos" : "atan2";
    call.form = name == "exp" ? CallForm::complex_exp : CallForm::complex_arg;
    call.type = complex_type;
  } else {
    call.type = site.spelling.is_float ? Type::f32 : type_named(types, "float", "double");
    if (name == "polar" && types.size() == 2) {
      call.function = "sincos";
      call.form = CallForm::polar;
    }
  }
  call.type_name = complex_type ? "complex " : "";
  if (const auto type = complex_type ? complex_type : call.type) {
    call.type_name += type == Type::f32 ? "f32" : "f64";
  } else {
    call.type_name = fmt::format("{}", fmt::join(types, ", "));
  }
  return call;
}

std::string obstacle_to(const Call& call, const std::vector<Site>& declarations,
                        const Preprocessed& source) {
  const Site& site = call.site;
  if (source.other_macros.contains(site.callee.substr(site.callee.rfind(':') + 1))) {
    return "it is a macro that does not always name one function";
  }
  if (site.spelling.is_intrinsic) return "it is an intrinsic already";
  const auto is_namesake = [&](const Site& own) { return own.callee == site.callee; };
  if (site.scope.empty() ? std::ranges::any_of(declarations, is_namesake)
                         : !is_among(site.scope, kLibraryScopes)) {
    return "it may be the project's own function";
  }
  if (!kernels::is_named({.function = call.function}))
    return "generate does not know " + call.function;
  if (!call.type && call.type_name.starts_with("complex ")) {
    return "of complex functions, only exp, polar and arg are replaced";
  }
  if (!call.type) return "its arguments are not all floats or all doubles";
  if (call.form == CallForm::polar && site.scope.size() <= 2) return "polar needs its namespace";
  return "";
}

std::vector<Call> calls_of(const CompiledKernel& marked, const PtxSymbols& symbols,
                           const std::vector<Site>& sites, const std::vector<Site>& declarations,
                           const Preprocessed& source) {
  const auto own_marks = marks_of(symbols, marked.symbol);
  auto all_marks = own_marks;
  std::map<std::size_t, std::string> sharers;
  for (const std::string& kernel : symbols.kernels) {
    if (kernel == marked.symbol) continue;
    for (const auto& [site, type_lists] : marks_of(symbols, kernel)) {
      const std::string name = demangled(kernel);
      const std::size_t start = name.starts_with("void ") ? 5 : 0;
      sharers[site] = name.substr(start, name.find('(') - start);
      all_marks[site].insert(type_lists.begin(), type_lists.end());
    }
  }

  std::vector<Call> calls;
  for (const auto& [index, type_lists] : own_marks) {
    std::set<std::string> listed;
    for (const TypeList& types : type_lists) {
      Call call = call_at(sites.at(index), types);
      if (call.function == "arg" || !listed.insert(call.type_name).second) continue;
      call.shared_with = sharers[index];
      call.obstacle = obstacle_to(call, declarations, source);
      // One text serves every instance of a template, so all must take the new function.
      for (const TypeList& other_types : all_marks[index]) {
        const Call other = call_at(call.site, other_types);
        if (call.obstacle.empty() && (!other.type || other.form != call.form)) {
          call.obstacle = "the same text is also compiled for " + other.type_name;
        }
      }
      calls.push_back(call);
    }
  }
  return calls;
}

void find_members(Parameter& parameter, const Description& description, Tokens code,
                  int architecture, int depth = 0) {
  const std::string type = parameter.base_type();
  const std::vector<std::string> names = member_names(code, type);
  if (parameter.element() != nullptr || names.empty() || depth == kMaxStructDepth) return;
  std::vector<std::string> expressions;
  for (const std::string& name : names) {
    expressions.push_back(fmt::format("polytrig_any<{} >().{}", type, name));
    expressions.push_back(
        fmt::format("polytrig_bytes<__builtin_offsetof({}, {}) + 1>{{}}", type, name));
  }
  std::vector<Parameter> answers;
  try {
    answers = types_of(description, expressions, architecture);
  } catch (const InputError&) {
    return;  // With private members or bit fields, the struct can only be given as plain numbers.
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    Parameter& member = parameter.members.emplace_back(answers[2 * i]);
    member.name = names[i];
    member.offset = answers[2 * i + 1].bytes - 1;
    if (member.base_type() != type)
      find_members(member, description, code, architecture, depth + 1);
  }
}

std::vector<Parameter> variables_of(const Description& description, const PtxSymbols& symbols,
                                    const std::string& kernel, Tokens code, int architecture) {
  const std::set<std::string> reached = symbols.reached_from(kernel);
  std::vector<std::string> names;
  for (const std::string& symbol : symbols.variables) {
    // Those of the compiler, of libraries, of templates and of functions cannot be named here.
    const std::string name = demangled(symbol);
    const std::string_view last = std::string_view(name).substr(name.rfind(':') + 1);
    if (reached.contains(symbol) && name.find_first_of("(<") == std::string::npos &&
        std::ranges::count(code, last, &Token::text) > 0) {
      names.push_back(name);
    }
  }
  if (names.empty()) return {};
  std::vector<Parameter> variables = types_of(description, names, architecture);
  for (std::size_t i = 0; i < names.size(); ++i) variables[i].name = names[i];
  std::erase_if(variables, [](const Parameter& variable) {
    return variable.is_pointer() || variable.type.starts_with(variable.base_type() + " const");
  });
  return variables;
}

}  // namespace

std::string Survey::place_of(const Call& call) const {
  const std::filesystem::path folder = canonical(source.files[0].path).parent_path();
  const std::filesystem::path file = canonical(source.files[call.site.file].path);
  return fmt::format("{}:{}", file.lexically_relative(folder).string(), call.site.line);
}

Survey survey_kernel(const Description& description, int architecture) {
  Survey survey{.source = preprocess(description, architecture)};
  std::vector<Site> sites;
  std::vector<Site> declarations;
  for (std::size_t i = 0; i < survey.source.files.size(); ++i) {
    const std::string& text = survey.source.files[i].text;
    if (text.starts_with("// polytrig ")) continue;  // What polytrig wrote is not for editing.
    for (const Site& site : find_sites(text, i, survey.source.aliases)) {
      (site.is_declaration ? declarations : sites).push_back(site);
    }
  }
  const CompiledKernel marked = compile_with_marks(description, survey.source, sites, architecture);
  const PtxSymbols symbols = read_ptx_symbols(marked.ptx);
  survey.calls = calls_of(marked, symbols, sites, declarations, survey.source);

  const std::vector<Token> code = tokenize(survey.source.code);
  survey.parameters = marked.parameters;
  const auto names = parameter_names(code, description.kernel, survey.parameters.size());
  for (std::size_t i = 0; i < names.size(); ++i) survey.parameters[i].name = names[i];
  survey.variables = variables_of(description, symbols, marked.symbol, code, architecture);
  for (auto* list : {&survey.parameters, &survey.variables}) {
    for (Parameter& item : *list) find_members(item, description, code, architecture);
  }
  return survey;
}

int architecture_to_compile_for() {
  return has_gpu() ? runtime::gpu().architecture : runtime::kOldestArchitecture;
}

}  // namespace polytrig::apps::user_kernel
