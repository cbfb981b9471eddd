#include "apps/user_kernel/call_sites.hpp"

#include <algorithm>

#include "apps/user_kernel/tokens.hpp"
#include "kernels/families/family.hpp"
#include "support/text.hpp"

namespace polytrig::apps::user_kernel {
namespace {

/// The report lists calls of these, whether or not `generate` knows them.
constexpr std::string_view kTranscendentals =
    "acos acosh asin asinh atan atan2 atanh cbrt cosh cyl_bessel_i0 cyl_bessel_i1 erf erfc erfcinv "
    "erfcx erfinv exp exp10 exp2 expm1 j0 j1 jn lgamma log log10 log1p log2 normcdf normcdfinv pow "
    "sinh tan tanh tgamma y0 y1 yn hcos hexp hexp10 hexp2 hlog hlog10 hlog2 hsin htanh "
    "htanh_approx h2cos h2exp h2exp10 h2exp2 h2log h2log10 h2log2 h2sin h2tanh h2tanh_approx";

/// After any other name comes a declaration, as in `float log(int n)`.
constexpr std::string_view kWordsBeforeAnExpression = "return else do case throw and or not";

std::optional<Spelling> stem_named(std::string_view stem) {
  for (const kernels::Family& family : kernels::named_families()) {
    if (stem == family.name) return Spelling{family.name};
    if (!family.phases.empty() && stem == family.name + "pi") {
      return Spelling{family.name, Unit::half_turns};
    }
  }
  if (is_among(stem, kTranscendentals)) return Spelling{std::string(stem)};
  return std::nullopt;
}

/// Whether the token before `next` is a name that belongs with it: a scope, a type or a function.
bool follows_name(Tokens tokens, std::size_t next) {
  if (next == 0 || tokens[next - 1].directive != tokens[next].directive) return false;
  const bool is_macro_name = tokens[next].in_macro && next > 1 && tokens[next - 2].text == "define";
  return tokens[next - 1].is_name() && !is_macro_name &&
         !is_among(tokens[next - 1].text, kWordsBeforeAnExpression);
}

/// The index of the first token of the qualified name that ends at `last`.
std::size_t name_start(Tokens tokens, std::size_t last) {
  std::size_t first = last;
  while (first > 0 && tokens[first - 1].text == "::") {
    if (!follows_name(tokens, --first)) break;
    --first;
  }
  return first;
}

/// The index past the template arguments that open at `open`, if they are a plain list of types.
std::size_t past_template_arguments(Tokens tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    if (!tokens[i].is_name() && !is_among(tokens[i].text, "< > , ::")) break;
    depth += tokens[i].text == "<" ? 1 : tokens[i].text == ">" ? -1 : 0;
    if (depth == 0) return i + 1;
  }
  return open;
}

/// The tokens that say what is called, as in `std::sin`, `(sinf)` and `thrust::polar<T, T>`.
struct CalleeTokens {
  std::size_t first = 0, end = 0;
  std::string name;  ///< With its scope, and without any spaces.
};

CalleeTokens callee_at(Tokens tokens, std::size_t name) {
  CalleeTokens callee{name_start(tokens, name), name + 1};
  for (std::size_t i = callee.first; i <= name; ++i) callee.name += tokens[i].text;
  if (is_among(tokens[name].text, "polar arg exp") && tokens[name + 1].text == "<") {
    callee.end = past_template_arguments(tokens, name + 1);
  }
  if (callee.first > 0 && tokens[callee.first - 1].text == "(" && callee.end < tokens.size() &&
      tokens[callee.end].text == ")" && !follows_name(tokens, callee.first - 1)) {
    --callee.first;
    ++callee.end;
  }
  return callee;
}

/// Gaps between tokens become single spaces.
std::string one_line(Tokens tokens) {
  std::string text;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (i > 0 && tokens[i - 1].end() != tokens[i].offset) text += ' ';
    text += tokens[i].text;
  }
  return text;
}

bool declares(Tokens tokens, std::size_t first, std::size_t close) {
  const Token& name = tokens[first];
  if (close + 1 < tokens.size() && tokens[close + 1].directive == name.directive &&
      is_among(tokens[close + 1].text, "{ const noexcept")) {
    return true;
  }
  return follows_name(tokens, first);
}

/// As in `auto log = [](float x) {...}`.
bool names_lambda(Tokens tokens, std::size_t name) {
  return name + 2 < tokens.size() && tokens[name + 1].text == "=" && tokens[name + 2].text == "[" &&
         spelling_named(tokens[name].text);
}

bool stands_as_initialiser(Tokens tokens, std::size_t first, std::size_t close) {
  return first > 0 && close + 1 < tokens.size() && is_among(tokens[first - 1].text, ", :") &&
         is_among(tokens[close + 1].text, ", ;");
}

/// A project's own exp(float3) or sin(Dual<T>) cannot be the target of a call with a real number.
bool may_take_reals(Tokens parameters) {
  if (parameters[0].text == "const") parameters = parameters.subspan(1);
  if (parameters.size() < 2 || !parameters[0].is_name()) return false;
  const std::string type = lower_case(parameters[0].text);
  const bool is_vector =
      type.back() >= '2' && type.back() <= '4' && !type.ends_with("32") && !type.ends_with("64");
  return !is_vector && !is_among(parameters[1].text, "< :: *") && !type.ends_with("half") &&
         type.find("complex") == std::string::npos;
}

/// As in `x.log(y)`, `Traits<T>::exp(x)` and `#define sin(x)`.
bool names_something_else(Tokens tokens, std::size_t first) {
  if (first == 0) return false;
  const Token& before = tokens[first - 1];
  return is_among(before.text, ". -> # define") ||
         (before.text == ">" && tokens[first].text == "::" && before.end() == tokens[first].offset);
}

}  // namespace

std::optional<Spelling> spelling_named(std::string_view name) {
  if (name == "polar" || name == "arg") return Spelling{std::string(name)};
  if (auto spelling = stem_named(name)) return spelling;
  if (!name.ends_with('f')) return std::nullopt;
  const bool is_intrinsic = name.starts_with("__");
  name.remove_suffix(1);
  auto spelling = stem_named(name.substr(is_intrinsic ? 2 : 0));
  if (spelling) {
    spelling->is_float = true;
    spelling->is_intrinsic = is_intrinsic;
  }
  return spelling;
}

std::string library_name(const std::string& function, Unit unit, Type type) {
  return function + (unit == Unit::half_turns ? "pi" : "") + (type == Type::f32 ? "f" : "");
}

std::vector<Site> find_sites(std::string_view source, std::size_t file, const Aliases& aliases) {
  const std::vector<Token> all = tokenize(source);
  const Tokens tokens = all;
  std::vector<Site> sites;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const Token& name = tokens[i];
    if (names_lambda(tokens, i)) {
      sites.push_back({.callee = std::string(name.text), .is_declaration = true});
    }
    if (!name.is_name() || !is_among(tokens[i + 1].text, "( ) <") ||
        (name.directive != 0 && !name.in_macro)) {
      continue;
    }
    const auto [first, open, callee] = callee_at(tokens, i);
    if (open == tokens.size() || tokens[open].text != "(") continue;
    const auto alias = aliases.find(name.text);
    const std::string meant = alias != aliases.end() ? alias->second : callee;
    const std::size_t scope_length = meant.find_last_of(": ") + 1;
    const std::optional<Spelling> spelling = spelling_named(meant.substr(scope_length));
    if (!spelling || names_something_else(tokens, first)) continue;

    const std::size_t close = closing_bracket(tokens, open);
    if (close == tokens.size()) continue;
    const Tokens arguments = tokens.subspan(open + 1, close - open - 1);
    const bool is_declaration = declares(tokens, first, close);
    const auto is_elsewhere = [&](const Token& token) { return token.directive != name.directive; };
    if (arguments.empty() || (is_declaration && !may_take_reals(arguments)) ||
        std::ranges::any_of(tokens.subspan(first, close + 1 - first), is_elsewhere)) {
      continue;
    }
    sites.push_back({.file = file,
                     .line = name.line,
                     .begin = tokens[first].offset,
                     .end = tokens[open - 1].end(),
                     .call_end = tokens[close].end(),
                     .callee = callee,
                     .arguments = one_line(arguments),
                     .scope = meant.substr(0, scope_length),
                     .spelling = *spelling,
                     .in_macro = name.in_macro,
                     .is_declaration = is_declaration,
                     .may_be_initialiser = stands_as_initialiser(tokens, first, close)});
  }
  return sites;
}

std::string edited(std::string_view source, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, &Edit::begin);
  std::string text;
  std::size_t copied = 0;
  for (const Edit& edit : edits) {
    text.append(source.substr(copied, edit.begin - copied)).append(edit.text);
    copied = edit.end;
  }
  return text.append(source.substr(copied));
}

}  // namespace polytrig::apps::user_kernel
