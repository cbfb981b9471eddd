// The options of `generate`. cmake/Keywords.cmake reads the start of each row, {"NAME", "VALUE",
// to learn the keywords of polytrig_generate.
#include <algorithm>
#include <cctype>
#include <set>

#include "kernels/search/request.hpp"

namespace polytrig::kernels {

// A header's Command line gives the options in this order.
Options generate_options(GenerateRequest& request) {
  return {
      {"degree", "N", field(request.degree),
       "use this degree in place of a budget (for sincos, the sine's)", Limits{0, 40, true}},
      {"max-error", "E", field(request.max_error), "the largest absolute error",
       Limits{1e-300, 1e300}},
      {"max-abs-error", "E", field(request.max_error), "another name for --max-error",
       Limits{1e-300, 1e300}},
      {"max-rel-error", "R", field(request.max_rel_error),
       "the largest error relative to the exact value", Limits{1e-300, 1e300}},
      {"max-ulp", "U", field(request.max_ulp),
       "the largest error in units in the last place of the exact value", Limits{0.5, 1e300}},
      {"range", "LO:HI", field(request.range),
       "the inputs that the function must serve; it does not test for others (default: all)"},
      {"unit", choices<Unit>(), field(request.unit),
       "the unit of an angle, be it the argument or the result"},
      {"type", choices<Type>(), field(request.type), "the type of argument and result"},
      {"target", choices<CodeTarget>(), field(request.target),
       "cuda also tries the special-function unit, and needs a GPU to check it"},
      {"rounding", choices<Rounding>(), field(request.rounding),
       "the rounding mode of the polynomial's FMAs"},
      {"reduction", choices<Period>(), field(request.reduction),
       "try only the argument reduction by this part of a period"},
      {"guarantee", "", field(request.guarantee),
       "require sin(+-0) = +-0, cos(0) = 1 and |result| <= 1, as --max-ulp always does"},
      {"mix", "", field(request.mix),
       "also define ID_mixed, which shares a loop's calls between __sinf and the polynomial"},
      {"exact", "X...", field(request.exact),
       "require the correctly rounded result at X; for atan2, at Y,X"},
      {"bound", "LO:HI", field(request.bound),
       "require every result to be from LO to HI; either may be infinite"},
      {"name", "ID", field(request.name),
       "the function's name (default: fast_sin and so on, or fast_function for an expression)"},
  };
}

/// `word` as one word of a shell's command, on one line.
static std::string quoted_for_shell(std::string word) {
  std::ranges::replace_if(
      word, [](unsigned char c) { return c < ' '; }, ' ');
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_+-./:").find(c) != std::string_view::npos;
  };
  return std::ranges::all_of(word, plain) ? word : "'" + word + "'";
}

std::string command_of(const GenerateRequest& request) {
  GenerateRequest given = request, plain;
  const Options options = generate_options(given), defaults = generate_options(plain);
  std::string command = "polytrig generate " + quoted_for_shell(request.function);
  std::set<const void*> written;
  for (std::size_t i = 0; i < options.size(); ++i) {
    const Field& value = options[i].field;
    if (value.texts == defaults[i].field.texts || !written.insert(value.address).second) continue;
    for (const std::string& text : value.texts) {
      command += " --" + options[i].name;
      if (!options[i].is_switch()) command += ' ' + quoted_for_shell(text);
    }
  }
  return command;
}

}  // namespace polytrig::kernels
