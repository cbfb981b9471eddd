#include "support/options.hpp"

#include <gmock/gmock.h>

#include "kernels/search/request.hpp"
#include "tests/common/errors.hpp"

namespace polytrig {
namespace {

TEST(OptionTables, CollectTheValuesOfARepeatedOption) {
  std::vector<double> points;
  Options options = {{"exact", "X...", field(points)}};
  set_option(options, "exact", "+1");
  set_option(options, "EXACT", "-0.5");
  EXPECT_THAT(points, testing::ElementsAre(1, -0.5));
  EXPECT_THAT(field(points).texts, testing::ElementsAre("1", "-0.5"));
}

TEST(OptionTables, NameTheOptionWhoseValueIsBad) {
  GenerateRequest request;
  Options options = kernels::generate_options(request);
  EXPECT_REFUSED(set_option(options, "degree", "7.5"), "degree: expected a small whole number");
  EXPECT_REFUSED(set_option(options, "degree", "4294967303"), "degree: expected a small whole");
  EXPECT_REFUSED(set_option(options, "mix", "perhaps"), "mix: unknown value 'perhaps'");
  EXPECT_REFUSED(set_option(options, "range", ""), "range: the value is empty");
  set_option(options, "max_error", "1e-3");
  EXPECT_REFUSED(set_option(options, "max-abs-error", "1e-4"), "set twice, also as max-error");
}

TEST(OptionTables, WriteACommandWithOnlyWhatDiffersFromTheDefaults) {
  GenerateRequest request{.function = "sin"};
  Options options = kernels::generate_options(request);
  for (const auto& [name, text] : {std::pair{"name", "f"},
                                   {"guarantee", "yes"},
                                   {"mix", "no"},
                                   {"type", "f32"},
                                   {"unit", "Half_Turns"},
                                   {"max-abs-error", "2^-9"}}) {
    set_option(options, name, text);
  }
  EXPECT_EQ(kernels::command_of(request),
            "polytrig generate sin --max-error '2^-9' --unit half-turns --guarantee --name f");
}

}  // namespace
}  // namespace polytrig
