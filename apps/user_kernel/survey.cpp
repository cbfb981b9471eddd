#include "apps/user_kernel/survey.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "apps/embedded.hpp"
#include "apps/user_kernel/declarations.hpp"
#include "apps/user_kernel/layout.hpp"
#include "apps/user_kernel/namesakes.hpp"
#include "kernels/families/family.hpp"
#include "polytrig/error.hpp"
#include "runtime/device.hpp"
#include "support/text.hpp"

namespace polytrig::apps::user_kernel {
namespace {

constexpr std::string_view kLibraryScopes =
    ":: std:: ::std:: cuda::std:: ::cuda::std:: thrust:: ::thrust::";

using TypeList = std::vector<std::string>;

std::vector<SourceFile> with_marks(std::vector<SourceFile> files, const std::vector<Site>& sites) {
  std::vector<std::vector<Edit>> edits(files.size());
  for (std::size_t i = 0; i < sites.size(); ++i) {
    const Site& site = sites[i];
    // Only its result tells whose polar is meant.
    const std::string result =
        site.spelling.function != "polar"
            ? ""
            : fmt::format(", {}({})",
                          files[site.file].text.substr(site.begin, site.end - site.begin),
                          site.arguments);
    edits[site.file].push_back(
        {site.begin, site.begin,
         fmt::format("(::polytrig_visit<{}>({}{}), ", i, site.arguments, result)});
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
      if (is_first) require_kernel(description, architecture);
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

/// Whether the library computes in doubles, though not all arguments are doubles.
bool is_promoted(const TypeList& types) {
  return !types.empty() && std::ranges::all_of(types, [](const std::string& type) {
    return std::ranges::all_of(split(type, ' '),
                               [](const std::string& word) {
                                 return is_among(
                                     word, "unsigned signed char short int long float double");
                               }) &&
           type != "long double";
  });
}

/// The last of `types` is that of the result.
Call polar_call_at(const Site& site, TypeList types) {
  const std::string result = types.back();
  types.pop_back();
  Call call{.site = site, .function = "sincos", .form = CallForm::polar};
  const auto type = type_named({result}, "::complex<float>", "::complex<double>");
  const bool is_plain = type && types.size() == 2 && type == type_named(types, "float", "double");
  call.type_name = fmt::format("{}", fmt::join(types, ", "));
  for (const char* scope : {"thrust::", "cuda::std::", "std::"}) {
    if (!is_plain || !result.starts_with(scope)) continue;
    if (site.scope.size() <= 2) call.site.scope = scope;
    call.type = type;
    call.type_name = type == Type::f32 ? "f32" : "f64";
  }
  return call;
}

/// Tells what is computed, from the name and the arguments' types.
Call call_at(const Site& site, const TypeList& types) {
  const std::string& name = site.spelling.function;
  if (name == "polar") return polar_call_at(site, types);
  Call call{.site = site, .function = name};
  const auto complex_type = type_named(types, "::complex<float>", "::complex<double>");
  if (complex_type && (name == "exp" || name == "arg")) {
    call.function = name == "exp" ? "sincos" : "atan2";
    call.form = name == "exp" ? CallForm::complex_exp : CallForm::complex_arg;
    call.type = complex_type;
  } else {
    call.type = site.spelling.is_float ? Type::f32 : type_named(types, "float", "double");
    if (!call.type && is_promoted(types)) {
      call.type = Type::f64;
      call.promoted = {types};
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

std::string obstacle_to(const Call& call, const Preprocessed& source) {
  const Site& site = call.site;
  if (source.other_macros.contains(site.callee.substr(site.callee.rfind(':') + 1))) {
    return "it is a macro that does not always name one function";
  }
  if (!site.scope.empty() && !is_among(site.scope, kLibraryScopes)) return kOwnFunctionObstacle;
  if (!kernels::is_named({.function = call.function}))
    return "generate does not know " + call.function;
  if (!call.type && call.type_name.starts_with("complex ")) {
    return "of complex functions, only exp, polar and arg are replaced";
  }
  if (!call.type) return "its types are not all float or all double";
  return "";
}

std::vector<Call> calls_of(const CompiledKernel& marked, const PtxSymbols& symbols,
                           const std::vector<Site>& sites, const Preprocessed& source) {
  const auto own_marks = marks_of(symbols, marked.symbol);
  auto all_marks = own_marks;
  std::map<std::size_t, std::vector<std::string>> sharers;
  for (const std::string& kernel : symbols.kernels) {
    if (kernel == marked.symbol) continue;
    for (const auto& [site, type_lists] : marks_of(symbols, kernel)) {
      sharers[site].push_back(without_parameters(kernel_name(kernel)));
      all_marks[site].insert(type_lists.begin(), type_lists.end());
    }
  }

  std::vector<Call> calls;
  for (const auto& [index, type_lists] : own_marks) {
    std::set<std::string> listed;
    for (const TypeList& types : type_lists) {
      Call call = call_at(sites.at(index), types);
      if (call.function == "arg" || !listed.insert(call.type_name).second) continue;
      if (const auto& others = sharers[index]; !others.empty()) {
        call.shared_with = others[0];
        if (others.size() > 1) call.shared_with += fmt::format(" and {} more", others.size() - 1);
      }
      call.obstacle = obstacle_to(call, source);
      // One text serves every instance of a template, so all must take the new function.
      for (const TypeList& other_types : all_marks[index]) {
        const Call other = call_at(sites.at(index), other_types);
        if (call.type == Type::f64 && own_marks.at(index).contains(other_types))
          call.promoted.insert(other.promoted.begin(), other.promoted.end());
        if (call.obstacle.empty() &&
            (!other.type || other.form != call.form || other.site.scope != call.site.scope)) {
          call.obstacle = "the same text is also compiled for " + other.type_name;
        }
      }
      calls.push_back(call);
    }
  }
  return calls;
}

void require_definitions(const Description& description, const PtxSymbols& symbols,
                         const std::string& kernel) {
  for (const std::string& symbol : symbols.reached_from(kernel)) {
    const bool is_the_drivers = is_among(symbol, "vprintf malloc free") ||
                                symbol.starts_with("__") || symbol.starts_with("cuda");
    if (!symbols.undefined.contains(symbol) || is_the_drivers) continue;
    throw InputError(fmt::format(
        "{} calls {}, which {} does not define. Add the file that does to the flags, as in "
        "-include other.cu",
        description.kernel, demangled(symbol), description.file.string()));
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
    return !variable.is_pointer() && variable.type.starts_with(variable.base_type() + " const");
  });
  return variables;
}

}  // namespace

std::string Survey::place_of(const Call& call) const {
  const std::filesystem::path folder = canonical(source.files[0].path).parent_path();
  const std::filesystem::path file = canonical(source.files[call.site.file].path);
  return fmt::format("{}:{}", file.lexically_relative(folder).string(), call.site.line);
}

Survey survey_kernel(const Description& description) {
  const int architecture = architecture_to_compile_for(description);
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
  require_definitions(description, symbols, marked.symbol);
  survey.launch = launch_needs(marked.ptx, symbols, marked.symbol);
  survey.calls = calls_of(marked, symbols, sites, survey.source);
  hold_back_namesakes(survey, declarations, description, architecture);

  const std::vector<Token> code = tokenize(survey.source.code);
  survey.parameters = marked.parameters;
  const auto names = parameter_names(code, description.kernel, survey.parameters);
  for (std::size_t i = 0; i < names.size(); ++i) survey.parameters[i].name = names[i];
  survey.variables = variables_of(description, symbols, marked.symbol, code, architecture);
  find_layouts(survey.parameters, description, code, architecture);
  find_layouts(survey.variables, description, code, architecture);
  return survey;
}

int architecture_to_compile_for(const Description& description) {
  return has_gpu() ? runtime::gpu().architecture
                   : std::max(description.architecture, runtime::kOldestArchitecture);
}

}  // namespace polytrig::apps::user_kernel
